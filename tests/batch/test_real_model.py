"""The command with `de-fast` and spaCy, loaded once for all these tests."""

import gzip
import json
import textwrap
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from batch.standin import tree
from support import ROOT, run

import mlncoref
from mlncoref.inputs.cleaning import paragraphs
from mlncoref.inputs.items import Item
from mlncoref.inputs.tei import read_tei
from mlncoref.render.formats import FORMATS

EXAMPLES = ROOT / "examples" / "texts"
CLEAN = "\n".join((EXAMPLES / name).read_text("utf-8") for name in ("stadtrat.txt", "brief.txt"))
de_fast = cache(lambda load=mlncoref.load: load("de-fast"))


@pytest.fixture
def resolve(resolve, monkeypatch):
    monkeypatch.setattr(mlncoref, "load", lambda *_, **__: de_fast())
    return resolve


def wrapped(text):
    """Hyphenated first: a short line that ends in a full stop would end its paragraph."""
    text = text.replace("Birnbaum", "Birn-\nbaum").replace("Fraktion", "Frak-\ntion")
    return "\n".join(textwrap.fill(line, 52) for line in text.split("\n"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "cp1252"),
        (CLEAN.rstrip(), "latin-1"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8"),
        (CLEAN.replace("ter", "\u00adter").replace("r ", "r\u00a0"), "utf-8"),
        (CLEAN.replace("\n\n", "\n"), "utf-8"),
        (wrapped(CLEAN).replace("\n", "\r\n"), "cp1252"),
    ],
    ids=["bom", "utf16", "cr", "latin1", "nfd", "soft", "no-blank-lines", "wrapped"],
)
def test_an_ordinary_file_gives_the_chains_of_the_clean_text(resolve, text, encoding):
    resolve.put({"clean.txt": CLEAN, "Brief für Öl.txt.gz": gzip.compress(text.encode(encoding))})
    clean, row = resolve.rows("clean.txt", "Brief für Öl.txt.gz")
    assert len(clean["clusters"]) > 5
    assert (row["sentences"], row["clusters"]) == (clean["sentences"], clean["clusters"])
    found = [[next(paragraphs(text[a:b])).text for a, b in chain] for chain in row["char_clusters"]]
    assert found == clean["cluster_texts"]


def test_offsets_count_code_points_of_the_file(resolve):
    resolve.put({"a.txt": "🚲 Der Ku\u0308ster kam.\r\n\r\nEr  fror."})
    assert resolve.rows("a.txt")[0]["char_clusters"] == [[[2, 13], [22, 24]]]


def test_offsets_of_markup_count_in_the_text_that_comes_with_them(resolve):
    resolve.put({"a.html": "<h1>Winter</h1><p>Der <i>K&uuml;ster</i> kam. Er fror.</p>"})
    (row,) = resolve.rows("a.html")
    assert [row["text"][a:b] for a, b in row["char_clusters"][0]] == ["Der Küster", "Er"]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_on_texts_tokens_and_next_to_nothing(resolve, name):
    tokens = [["Der", "Küster", "kam", "."], [], ["Er", "fror", " ", "", "."]]
    rows = [{"sentences": tokens}, {"sentences": []}, {"text": ""}]
    resolve.put({"in/empty.txt": "", "in/blank.txt": "\ufeff \r\n", "in/word.txt": "Er"})
    resolve.put({"in/a.txt": "Der Küster kam. Er fror.", "in/b.jsonl": json.dumps(rows)})
    assert "Resolved 7 documents." in resolve("in", "--format", name, "-o", "out").stderr
    assert "Küster" in tree("out")["a" + FORMATS[name].suffix].decode()


@pytest.mark.parametrize("text", ["", "Hamburg", "Er"])
def test_empty_or_one_word_input_gives_an_empty_result(resolve, text):
    (row,) = resolve.rows("-", stdin=text.encode())
    assert (row["sentences"], row["clusters"]) == ([[text]] if text else [], [])


def test_parsed_input_is_resolved_on_its_own_parse_if_asked(resolve, monkeypatch):
    rows = """
        1 Der der DET ART Case=Nom|Gender=Masc|Number=Sing 2 det
        2 Tisch Tisch NOUN NN Case=Nom|Gender=Masc|Number=Sing 3 nsubj
        3 trug tragen VERB VVFIN Number=Sing|Person=3 0 root
        4 die der DET ART Case=Acc|Gender=Fem|Number=Sing 5 det
        5 Lampe Lampe NOUN NN Case=Acc|Gender=Fem|Number=Sing 3 obj

        1 Er er PRON PPER Case=Nom|Gender=Masc|Number=Sing|Person=3 2 nsubj
        2 wackelte wackeln VERB VVFIN Number=Sing|Person=3 0 root
    """
    lines = ["\t".join([*row.split(), "_", "_"]) if row.strip() else "" for row in rows.split("\n")]
    resolve.put({"a.conllu": "\n".join(lines[1:]) + "\n"})
    monkeypatch.setattr(de_fast().parser, "annotate", lambda _: pytest.fail("parsed anew"))
    (row,) = resolve.rows("a.conllu", "--annotation", "gold")
    assert row["cluster_texts"] == [["Der Tisch", "Er"]]


def test_tokens_without_a_parse_cannot_use_their_own(resolve):
    rows = "".join(f"a\t0\t{n}\t{word}\t-\n" for n, word in enumerate(["Er", "kam", "."]))
    resolve.put({"a.conll": f"#begin document (a); part 000\n{rows}\n#end document\n"})
    assert "parse" in resolve.refusal("a.conll", "--annotation", "gold")


@pytest.mark.parametrize("between", [" ", "\n\n"], ids=["one-paragraph", "paragraphs"])
def test_two_men_stay_two_across_the_pieces_of_a_long_text(resolve, between):
    """200 rounds cross the seams between pieces and batches; the benchmark does 2,000."""
    round_ = "Lotse Brandt ging an Bord. Er grüßte. Kapitän Voigt trat ans Ruder. Er nickte."
    (row,) = resolve.rows("-", stdin=between.join([round_] * 200).encode())
    men = [chain for chain in row["cluster_texts"] if "Er" in chain]
    assert men == [["Lotse Brandt", "Er"] * 200, ["Kapitän Voigt", "Er"] * 200]


def test_the_installed_command_with_two_jobs_writes_the_same_bytes(resolve):
    resolve(EXAMPLES, "--format", "jsonl", "-o", "one")
    done = run("resolve", EXAMPLES, "--model", "de-fast", "--format", "jsonl", "-o", "two", "-j", 2)
    assert (done.returncode, done.stdout) == (0, "")
    assert tree("two") == tree("one")
    assert json.loads(Path("two/brief.jsonl").read_bytes())["clusters"]


def test_a_text_in_one_case_gives_the_chains_of_the_ordinary_one(resolve):
    text = "Gestern kam der alte Küster mit seiner Tochter. Sie trug die Lampe, und er fror."
    resolve.put({"a.txt": text, "b.txt": text.upper(), "c.txt": text.lower()})
    first, *others = (row["char_clusters"] for row in resolve.rows("a.txt", "b.txt", "c.txt"))
    assert first and others == [first, first]


def test_the_speakers_of_a_play_reach_the_document():
    play = '<TEI><sp who="#ida"><speaker>Ida</speaker><p>Ich gehe.</p></sp></TEI>'
    text, turns = read_tei(play.encode(), "a")
    document = Item("a", "a", text, turns=turns).resolve(de_fast()).document
    assert document.speakers == ("", "ida", "ida", "ida")


def test_the_parser_stops_keeping_new_words(monkeypatch):
    monkeypatch.setattr("mlncoref.parsing.parser._NEW_STRINGS", -1)
    parser = de_fast().parser
    known = len(parser.nlp.vocab.strings)
    assert parser.parse_text("Der Quarzuhrenküster kam.").words[0][1] == "Quarzuhrenküster"
    assert len(parser.nlp.vocab.strings) == known
