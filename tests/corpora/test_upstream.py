"""The corpus `real`, rebuilt from files as their makers publish them."""

import hashlib
import json

import pytest

from mlncoref.corpora import named, real, upstream
from mlncoref.errors import InputError, MlncorefWarning

TEXT = "\n»Die Lotsin kam um 8 Uhr«, sagte er.\n\nSie grüßte – kurz."
FILES = {
    "a.txt": 'Titel\n\n"Die Lot\xadsin kam\num 8 Uhr", sagte er.\n== Mehr ==\n'
    "Sie gru\u0308ßte - kurz.",
    "a.md": "Die [Lotsin](https://example.org/a_(b)) kam um *8* Uhr, sagte er\n\nSie grüßte kurz",
    "a.xml": "<r><p>Die Lot<pb/>sin<note>1</note> kam um 8 Uhr, sagte er</p>"
    "<kommentar>(Beifall)</kommentar><p>Sie grüßte kurz</p></r>",
    "7 - Titel (2005).pretty.json": json.dumps({"originalText": TEXT}),
    "news.jsonl": json.dumps({"id": "n/a", "text": "Titel" + TEXT}),
}


def row(key, file, text=TEXT, **changes):
    return {
        **{"format": 1, "key": key, "id": f"n/{key}", "split": "dev", "file": file},
        **{"start": 5, "end": 5 + len(text), "outline": upstream.outline(text)},
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
        **{"chains": [[[2, 12], [39, 42]]], "unlinked": [], "groups": []},
        **{"speech": [], "not_speech": [], **changes},
    }


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(name, *rows):
        for folder in ("labels", "sources/deep"):
            (tmp_path / folder).mkdir(parents=True)
        monkeypatch.setattr(real, "LABELS", tmp_path / "labels")
        if rows:
            (real.LABELS / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (tmp_path / "sources/deep" / name).write_text(FILES[name], "utf-8")
        return named.load_corpus("real", tmp_path / "sources", "dev")

    return load


@pytest.mark.parametrize("name", FILES)
def test_a_passage_comes_out_as_it_was_labelled(load, name):
    [document] = load(name, row("a", "7.json" if name.endswith(".json") else name))
    assert document.text == TEXT.strip()
    assert [document.tokens[span.end - 1].text for span in document.chains[0]] == ["Lotsin", "Sie"]


def test_what_is_missing_or_changed_is_left_out(load):
    rows = row("a", "a.txt"), row("b", "b.txt"), row("c", "a.txt", TEXT.replace("8", "9"))
    with pytest.warns(MlncorefWarning, match=r"2 of 3 in news \(such as n/b\)"):
        assert [document.key for document in load("a.txt", *rows)] == ["news/a"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "not installed"),
        ([row("a", "a.txt", format=2)], "newer format"),
        ([row("b", "b.txt")], "holds none of the texts"),
    ],
)
def test_errors(load, rows, message):
    with pytest.raises(InputError, match=message):
        load("a.txt", *rows)


def test_every_row_can_be_found_upstream_and_news_is_dev():
    for path in real.LABELS.glob("*.jsonl"):
        for each in map(json.loads, path.read_text("utf-8").splitlines()):
            assert each["file"]
            assert not any(map(str.isalpha, each["outline"]["shape"]))
            assert path.stem != "news" or each["split"] == "dev"
