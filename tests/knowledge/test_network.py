"""The network and its commands, on a toy corpus in which only knowledge tells the answer."""

import json
import math
import pickle
import random
import shutil
import sys
from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner
from support import extra

import mlncoref
from mlncoref.cli import cli
from mlncoref.errors import ModelError
from mlncoref.knowledge.network import english
from mlncoref.knowledge.network.resolver import Network
from mlncoref.knowledge.network.vectors import Vectors
from mlncoref.knowledge.triplets.readers import read_triplets
from mlncoref.parsing import parser

torch = extra("torch")
SMALL = ["--language", "de", "--encoder", "none", "--lstm", 8, "--hidden", 32, "--max-width", 2]
TEXT = "Der Quarzel liegt neben dem Wumpel. Er schmeckt gut."


def run(*arguments, code=0):
    done = CliRunner().invoke(
        cli, ["-q", "knowledge", *map(str, arguments)], catch_exceptions=False
    )
    assert done.exit_code == code, done.output
    return done.stderr if code else done.stdout


@pytest.fixture(scope="module", autouse=True)
def pipelines_load_once():
    load = cache(lambda name, load=parser.load_pipeline: load(name, exclude=["senter"]))
    with pytest.MonkeyPatch.context() as patch:
        for module in (parser, english):
            patch.setattr(module, "load_pipeline", lambda name, **_: load(name))
        yield


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """Each noun is invented and occurs once. The one that tastes good is the one that is fruit."""
    folder, chance, triplets = tmp_path_factory.mktemp("toy"), random.Random(0), []
    (folder / "corpus").mkdir()
    for split, size in (("train", 16), ("dev", 3), ("test", 6)):
        lines = []
        for n in range(size):
            sentences, clusters = [], []
            for at in range(0, 88, 11):
                nouns = ["Q" + "".join(chance.choices("bdgklmaeiou", k=7)) for _ in range(2)]
                right = chance.randrange(2)
                triplets += [f"{nouns[right]}\tIsA\tObst\n", f"{nouns[1 - right]}\tIsA\tStein\n"]
                sentences += ["Der {} liegt neben dem {} .".format(*nouns), "Er schmeckt gut ."]
                clusters.append([[at + 4 * right, at + 4 * right + 1], [at + 7, at + 7]])
            words = [sentence.split() for sentence in sentences]
            lines.append({"doc_key": f"{split}{n}", "sentences": words, "clusters": clusters})
        (folder / "corpus" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (folder / "kinds.tsv").write_text("".join(triplets))
    (folder / "text.txt").write_text(TEXT)
    return folder


@pytest.fixture(scope="module")
def trained(toy):
    given = ["--corpus", toy / "corpus", "--knowledge", toy / "kinds.tsv", *SMALL, "--epochs", 4]
    run("train", *given, "-o", toy / "network")
    run("train", *given, "--without", "kinds", "-o", toy / "ignorant")
    return toy / "network"


def fruit(folder, name):
    kinds = {"Quarzel": "Stein", "Wumpel": "Stein", name: "Obst"}
    (folder / "own.tsv").write_text("".join(f"{n}\tIsA\t{kind}\n" for n, kind in kinds.items()))
    return folder / "own.tsv"


def test_the_network_learns_to_use_knowledge(toy, trained):
    def f1(folder):
        said = run(
            "evaluate", "--network", folder, "--corpus", toy / "corpus", "--split", "test", "--json"
        )
        return json.loads(said)["systems"]["network"]["all"]["f1"]

    assert f1(trained) > 0.9
    assert f1(toy / "ignorant") < 0.75


def test_an_evaluation_is_printed_as_a_table(toy, trained):
    said = run("evaluate", "--network", trained, "--corpus", toy / "corpus", "--split", "test")
    assert "test split, threshold" in said
    assert "Strict F1" in said


@pytest.mark.parametrize("phrase", ["Der Quarzel", "dem Wumpel"])
def test_new_triplets_decide_a_raw_text_and_are_shown(toy, trained, tmp_path, phrase):
    noun = phrase.split()[1]
    given = "resolve", toy / "text.txt", "--network", trained, "--knowledge", fruit(tmp_path, noun)
    (pronoun,) = json.loads(run(*given, "--format", "jsonl"))["pronouns"]
    best = pronoun["antecedents"][0]
    assert TEXT[best["char_start"] : best["char_end"]] == phrase
    assert best["triplets"][0]["tail"] == "Obst"
    assert sum(t["attention"] for t in best["triplets"]) == pytest.approx(1, abs=1e-3)
    assert f"({noun}, IsA, Obst) own" in run(*given)


def test_the_score_is_evidence_for_the_mln(trained, tmp_path):
    resolver = mlncoref.load("de-fast", knowledge=[trained, fruit(tmp_path, "Wumpel")])
    first = resolver.resolve(TEXT, explain=True)
    reasons = {
        candidate.antecedent.text: reason
        for candidate in first.decisions[-1].candidates
        for reason in candidate.reasons
        if reason.formula == "knowledge_network"
    }
    assert max(reasons, key=lambda text: reasons[text].weight) == "dem Wumpel"
    assert reasons["dem Wumpel"].note == "(Wumpel, IsA, Obst)"
    assert pickle.loads(pickle.dumps(resolver)).resolve(TEXT, explain=True) == first


def test_an_answer_does_not_depend_on_the_rest_of_the_batch(trained, tmp_path):
    network = Network.load(trained)
    network.add(read_triplets(fruit(tmp_path, "Wumpel")))
    alone, followed = (
        next(network.resolve(network.vectors.parser.parse_text(text), 0.0)).choices
        for text in (TEXT, TEXT + "\n\nSie sagte, dass er den ganzen langen Tag dort gelegen habe.")
    )
    assert alone
    assert [c.probability for c in alone] == pytest.approx([c.probability for c in followed], 1e-3)
    weights = [[weight for _, weight in choices[0].attended] for choices in (alone, followed)]
    assert weights[0] == pytest.approx(weights[1], 1e-3)


def test_the_loss_is_the_marginal_likelihood_with_a_dummy():
    from mlncoref.knowledge.network.layers import marginal_loss

    pairs = np.array([[item, 0, 0, 0, right] for item, right in [(0, 1), (0, 1), (0, 0), (2, 0)]])
    loss = marginal_loss(torch.tensor([2.0, 3.0, 4.0, 3.0]).log(), pairs)
    assert float(loss) == pytest.approx(-(math.log(5 / 10) + math.log(1 / 4)) / 2)


def test_dropout_keeps_the_mean():
    from mlncoref.knowledge.network.layers import Dropout

    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(301, 301))
    assert float((dropped == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)


def test_the_experiments(toy, tmp_path):
    extra("matplotlib")
    shutil.copytree(toy / "corpus", tmp_path / "corpus")
    shutil.copy(toy / "corpus" / "dev.jsonl", tmp_path / "corpus" / "train.jsonl")
    other = shutil.copytree(tmp_path / "corpus", tmp_path / "other")
    given = "--corpus", tmp_path / "corpus", "--other", other, "--knowledge", toy / "kinds.tsv"
    run("experiments", *given, *SMALL, "--epochs", 1, "-o", tmp_path / "out")
    page = json.loads((tmp_path / "out" / "knowledge-network.json").read_text())
    tables = {table["title"]: table["rows"] for table in page["tables"]}
    variants = {row[0] for row in tables["Ablations on corpus"]}
    assert {"without knowledge", "without attention", "- kinds", "- linguistic"} <= variants
    first, _, _, second = tables["Across domains (F1)"]
    assert first[2:] == second[2:]  # the same data and seed give the same network
    predicted = [
        row[1] for row in page["counts"]["corpora"]["corpus"]["runs"]["complete model"]["curve"]
    ]
    assert predicted == sorted(predicted, reverse=True)
    assert "selection threshold" in (tmp_path / "out" / "knowledge-threshold.svg").read_text()


def test_a_frozen_encoder_gives_each_word_a_vector_in_context(tmp_path):
    transformers = extra("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "die", "bank", "##en", "alte"]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    config = transformers.BertConfig(
        vocab_size=9, hidden_size=8, num_hidden_layers=3, num_attention_heads=2, intermediate_size=8
    )
    transformers.BertModel(config).save_pretrained(tmp_path)
    stated = json.loads((tmp_path / "config.json").read_text())
    del stated["model_type"]  # as in gbert's
    (tmp_path / "config.json").write_text(json.dumps(stated))
    vectors = Vectors(english.parser_for("de"), str(tmp_path))
    one, other, long = vectors.sentences([["Banken"], ["alte", "Banken"], ["die"] * 700], True)
    assert (one.shape, other.shape, long.shape) == ((1, 308), (2, 308), (700, 308))
    assert np.array_equal(one[0, :300], other[1, :300])
    assert not np.allclose(one[0, 300:], other[1, 300:], atol=0.01)
    assert long[-1, 300:].any()


def test_english_text_keeps_its_offsets():
    text = "  Mary Smith fed the dogs.\r\n\r\nThey  barked at her. "
    document = english.parser_for("en").parse_text(text)
    assert [text[t.start : t.end] for t in document.tokens] == [t.text for t in document.tokens]
    assert document.words[1] == ["They", "barked", "at", "her", "."]
    assert document.tokens[1].name_type == "PER"


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("network.json", lambda b: b.replace(b'"format": 1', b'"format": 2'), "Upgrade mlncoref"),
        ("network.json", lambda b: b.replace(b'"lstm": 8', b'"lstm": "8"'), "damaged"),
        ("network.json", lambda b: b.replace(b'"lstm": 8', b'"lstm": 9'), "does not fit"),
        ("weights.safetensors", lambda b: b[:500], "damaged"),
        ("triplets.json.gz", lambda b: b[:50], "damaged"),
    ],
)
def test_a_damaged_or_newer_network_is_refused(trained, tmp_path, name, change, message):
    copy = shutil.copytree(trained, tmp_path / "copy")
    (copy / name).write_bytes(change((copy / name).read_bytes()))
    with pytest.raises(ModelError, match=message):
        _ = Network.load(copy).layers


def test_training_overwrites_nothing_but_a_network(toy):
    assert "is not a network" in run("train", "--corpus", "gum", "-o", toy, code=1)


def test_without_pytorch_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "mlncoref[network]" in run("train", "--corpus", "gum", code=1)


def test_mining_and_building(tmp_path):
    text, mined, built = (tmp_path / name for name in ("a.txt", "mined.tsv", "built.tsv"))
    text.write_text("Der Hund bellt. " * 11 + "Die Frau liest den Brief. " * 10)
    assert "gone.txt" in run("mine", text, tmp_path / "gone.txt", "-o", mined, code=1)
    assert mined.read_text().splitlines()[1:] == ["Hund\tnsubj\tbellen\tpreferences"]
    assert "lower --min-count" in run("mine", text, "--min-count", 11, "-o", mined, code=1)
    run("build", mined, f"own={fruit(tmp_path, 'Wumpel')}", "--features-of", text, "-o", built)
    assert {
        "Hund\tnsubj\tbellen\tpreferences",
        "Wumpel\tIsA\tObst\town",
        "Die Frau\tAG\tfemale\tlinguistic",
    } <= set(built.read_text().splitlines())
