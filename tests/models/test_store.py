"""Model folders: written whole, read back exactly, and refused clearly when something is wrong."""

import json
import os
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mln import toy

from mlncoref.errors import ModelError, OutputError
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight
from mlncoref.models import store
from mlncoref.models.store import FILES, Model, load_model, save_model
from mlncoref.models.table import read_table, write_table


@pytest.fixture(scope="module")
def learned():
    return learn(toy.formulas(toy.SYMBOLIC, toy.REAL), toy.instances(60))


@pytest.fixture(scope="module")
def model(learned):
    """It has nothing that format 1 lacks."""
    tables = {n: {k: Weight(*w[:3]) for k, w in t.items()} for n, t in learned.tables.items()}
    network = Network(learned.formulas, tables)
    return Model("Fähre", network, ({"name": "toy"},), "de_core_news_md", "spacy", {"stdev": 1.0})


@pytest.fixture
def folder(model, tmp_path, monkeypatch):
    monkeypatch.setattr("mlncoref.formulas.PREDICATES", toy.PREDICATES)
    save_model(model, tmp_path / "mein Modell")
    return tmp_path / "mein Modell"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def unlock(folder):
    manifest = json.loads((folder / "model.json").read_bytes())
    del manifest["checksums"]
    (folder / "model.json").write_text(json.dumps(manifest))


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refusal(folder):
    with pytest.raises(ModelError) as caught:
        load_model(folder)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_model_comes_back_as_it_was(model, folder, tmp_path):
    loaded = load_model(folder)
    assert loaded == model == pickle.loads(pickle.dumps(loaded)) == load_model(folder / FILES[0])
    assert loaded.digest == model.digest != replace(model, network=model.network.scaled(2)).digest
    save_model(loaded, tmp_path / "again")
    assert content(tmp_path / "again") == content(folder)
    assert sorted(content(folder)) == sorted(FILES)


def test_an_adapter_is_stored_checked_and_not_left_behind(model, folder):
    plain, tuned = content(folder), replace(model, adapter=b"\x00\xff\r\n")
    assert json.loads(plain["model.json"])["format"] == 1
    save_model(tuned, folder)
    assert json.loads(content(folder)["model.json"])["format"] == 2
    assert load_model(folder) == tuned == pickle.loads(pickle.dumps(tuned))
    assert len({model.digest, tuned.digest, replace(model, adapter=b"other").digest}) == 3
    (folder / store.ADAPTER).write_bytes(b"\x00")
    assert "encoder.safetensors: the file has changed" in refusal(folder)
    (folder / store.ADAPTER).rename(folder.parent / "away")
    assert "encoder.safetensors is missing" in refusal(folder)
    save_model(tuned, folder)
    save_model(model, folder)
    assert content(folder) == plain


def test_counts_and_full_formulas_need_format_2(model, learned, folder):
    for network in (learned, Network(toy.formulas(toy.GENERAL, toy.HARD, toy.JOINT), {})):
        save_model(replace(model, network=network), folder)
        assert json.loads(content(folder)["model.json"])["format"] == 2
        assert load_model(folder).network == network


def test_statistics_are_stored_and_leave_the_digest_alone(model, folder):
    studied = replace(model, statistics=b"\x00")
    save_model(studied, folder)
    assert load_model(folder) == studied and studied.digest == model.digest
    save_model(model, folder)
    assert sorted(content(folder)) == sorted(FILES)


@given(st.lists(st.text(st.characters()), max_size=4), st.floats(-1e6, 1e6))
def test_any_value_and_weight_survive_the_table(words, value):
    formulas = toy.formulas("0 word(?c, +?w) ^ anaphoric(?p, ?c)")
    network = Network(formulas, {"word": {(word,): Weight(value, 3) for word in words}})
    assert read_table(write_table(network).encode().decode(), formulas, "", "") == network


def test_a_name_from_a_file_system_in_another_encoding(model, folder):
    odd = replace(model, name=os.fsdecode(b"F\xe4hre"))
    save_model(odd, folder)
    assert load_model(folder) == odd


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["", "\r\n", "\r\n\r\n"])
def test_files_saved_again_on_windows(model, folder, encoding, ending):
    for path in folder.iterdir():
        text = path.read_text(encoding="utf-8").rstrip("\n").replace("\n", "\r\n")
        path.write_bytes((text + ending).encode(encoding))
    assert load_model(folder) == model
    save_model(model, folder)


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_anywhere_is_refused(folder, name):
    whole = (folder / name).read_bytes()
    for size in [*range(0, len(whole) - 2, 131), whole.rindex(b"\n", 0, -1) + 1, len(whole) - 2]:
        (folder / name).write_bytes(whole[:size])
        assert refusal(folder).startswith(str(folder / name))


@pytest.mark.parametrize("name", FILES)
def test_a_missing_or_binary_file(folder, name):
    (folder / name).write_bytes(bytes(range(256)) * 4)
    assert refusal(folder).startswith(f"{folder / name}: this is not readable text. Copy")
    (folder / name).unlink()
    assert refusal(folder).startswith(f"{folder / name} is missing")


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (
            "model.json",
            '"format": 1',
            '"format": 3',
            "format 3, and this release reads up to 2. Up",
        ),
        ("model.json", '"format": 1', '"format": "1"', '"format" is missing or of the wrong kind'),
        ("model.json", '"format": 1,', '"format": 1', "line 4: the JSON is broken"),
        ("model.json", "mlncoref model", "other", "not a model of mlncoref"),
        ("model.json", '"corpora": [', '"corpora": [3,', '"corpora" is missing or of the wrong'),
        ("formulas.mln", "!speaks", "speaks", "has changed since the model was written"),
        ("weights.tsv", "\tPER\n", "\tLOC\n", "has changed since the model was written"),
        ("weights.tsv", "formula\t", "", "line 1: the header is missing"),
        ("weights.tsv", "values\n", "values\nword\t0;5\t\t1\tx\n", "line 2: the line is cut short"),
        ("weights.tsv", "values\n", "values\nword\tnan\t\t1\tx\n", "line 2: a number is out of"),
        (
            "weights.tsv",
            "values\n",
            "values\nwort\t1\t\t1\tx\n",
            "line 2: the model has no formula",
        ),
        ("weights.tsv", "values\n", "values\nattention\t1\t\t1\th9\n", "line 2: the values do not"),
        ("weights.tsv", "values\n", "values\n" + "word\t1\t\t1\tx\n" * 2, "line 3: this weight is"),
    ],
)
def test_damage_is_named_with_its_place(folder, name, old, new, said):
    edit(folder / name, old, new)
    assert refusal(folder).startswith(str(folder / name))
    assert said in refusal(folder)


def test_a_newer_model_is_named_so_whatever_else_has_changed(folder):
    (folder / "weights.tsv").unlink()
    (folder / "model.json").write_text('{"kind": "mlncoref model", "format": 7}')
    assert refusal(folder).endswith("Upgrade mlncoref.")


def test_a_predicate_that_this_release_lacks(folder, monkeypatch):
    fewer = {name: each for name, each in toy.PREDICATES.items() if name != "speaks"}
    monkeypatch.setattr("mlncoref.formulas.PREDICATES", fewer)
    assert "unknown predicate 'speaks'" in refusal(folder)
    assert "needs the mlncoref that trained it" in refusal(folder)


def test_weights_can_be_edited_on_purpose(folder):
    unlock(folder)
    edit(folder / "weights.tsv", "values\n", "values\nword\t2.5\t\t0\tLotse\n")
    assert load_model(folder).network.tables["word"]["Lotse",] == Weight(2.5)


def test_saving_again_keeps_the_users_files(model, folder):
    (folder / "notes.txt").write_text("mine")
    save_model(replace(model, name="second"), folder)
    assert load_model(folder).name == "second"
    assert (folder / "notes.txt").read_text() == "mine"
    assert list(folder.parent.iterdir()) == [folder]


def test_saving_destroys_nothing_that_is_no_model(model, tmp_path):
    (tmp_path / "model.json").write_text('{"architecture": "other"}')
    for target in (tmp_path, tmp_path / "model.json"):
        with pytest.raises(OutputError, match="exists and is not a model"):
            save_model(model, target)
    assert content(tmp_path) == {"model.json": b'{"architecture": "other"}'}


def test_a_full_disk_leaves_the_earlier_model(model, folder, monkeypatch):
    def write(path, content):
        if path.name == "model.json":
            raise OSError(28, "No space left on device")
        path.write_bytes(content)

    before = content(folder)
    monkeypatch.setattr(store, "_write", write)
    with pytest.raises(OutputError, match="No space left"):
        save_model(replace(model, network=model.network.scaled(2)), folder)
    assert content(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_an_unknown_name_points_to_the_trained_folder(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(folder, "models/droc")
    assert f"(such as {Path('models/droc')}), or one of: de, de-fast" in refusal("droc")
    assert "no such model" in refusal("x" * 5000)
