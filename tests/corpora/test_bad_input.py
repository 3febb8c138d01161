"""A bad corpus file gets one line with the file, the place and a remedy."""

import gzip
import random
import re
import runpy

import pytest
from support import ROOT

from mlncoref.corpora import limits
from mlncoref.corpora.formats import registry as formats
from mlncoref.errors import InputError

DATA = ROOT / "tests" / "corpora" / "data"
FUZZ = runpy.run_path(str(ROOT / "fuzz" / "targets.py"))


def refusal(path):
    with pytest.raises(InputError) as caught:
        list(formats.read(path))
    assert "\n" not in str(caught.value)
    assert str(caught.value).startswith(str(path))
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("story.conll", "#end document\n", "", "line 1: .*cut short"),
        ("story.conll", "\t(0\n", "\t-\n", r"line 3: '0\)' closes a mention that was never"),
        ("story.conll", "\t1)\n", "\t-\n", r"line 5: '\(1' opens a mention that is never"),
        ("story.conll", "\t(1)\n", "\t(1)?\n", "line 9: .*not coreference brackets"),
        ("story.conll", "\tglänzt\tVVFIN\t*\tglänzen\t-\t-\tUte\t*\t-", "", "line 10: .*lacks"),
        ("story.corzu", "\n\n", "\n#end document\n", "line 1: a row stands outside"),
        ("story.conll", "\t", ";", "line 2: its columns cannot be told apart"),
        ("story.corzu", "\t3\tobja", "\t9\tobja", "line 5: the head '9' is no word"),
        ("story.conllu", "Entity=e1)\n", "_\n", r"line 5: '\(e1' opens"),
        ("story.conllu", "(e1-person-1\n", "e1\n", "line 5: Entity='e1' is ill-formed"),
        ("story.conllu", "\tGloss=oils", "", "line 7: .*nine more columns"),
        ("story.conllu", "2\tglänzt", "5\tglänzt", "line 15: word 5 stands where word 2"),
        ("story.conllu", "\n1\t", "\n1.0\t", r"line 5: .*write 3 and not 3\.0"),
        ("story.conllu", "\n2\tLenz", "\n\n2\tLenz", "line 5: .*empty line inside"),
        ("story.conllu", "\t", ";", "tabs between them, not semicolons"),
        ("story.jsonl", "[6, 6]", '["6", "6"]', "line 1: .*without quotation marks"),
        ("story.jsonl", "[6, 6]", "[6.0, 6.5]", "line 1: .*whole numbers"),
        ("fused.conllu", "/2]", "/3]", "ends with part 2 of 3"),
        ("story.xml", "</body>\n</exml-doc>\n", "", r"line \d+: the XML is ill-formed or cut"),
        ("story.xml", ' form="Lenz"', "", "line 12: a word has no form"),
        ("story.jsonl", "[6, 6]", "[6, 9]", r"line 1: '\[6, 9\]' .* 9 tokens"),
        ("story.jsonl", "[6, 6]", '"Sie"', "line 1: .*no stretch"),
        ("story.jsonl", "]]]}", "]]", "line 1: not valid JSON"),
        ("story.jsonl", '"genre": "tale"', '"format_version": 2', "newer jsonl format"),
        ("story.tsv", "TSV 3.3", "TSV 2", "line 1: is not WebAnno TSV 3"),
        ("story.tsv", "*->2-2", "ja", "line 15: 'ja' is no link"),
        ("story.tsv", "1-3\t", "01. Mär\t", "line 9: the row"),
        ("story.txt", "[Sie]2", "[Sie", r"line 3: the \[ at character 36 is never closed"),
        ("story.txt", "inline 1", "inline 2", "newer inline format"),
    ],
)
def test_the_fault_and_its_place_are_named(name, old, new, message, tmp_path):
    text = (DATA / name).read_text("utf-8")
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new), "utf-8")
    assert re.search(message, refusal(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.conll", b"", "is empty"),
        ("a.txt", b"Er kam.", "no corpus in a known format"),
        ("picture.conll", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not plain text"),
        ("cut.gz", gzip.compress(b"#begin document x\n" * 99)[:30], "cannot be read"),
        ("cut.zip", b"PK\x03\x04", "cannot be read"),
        ("old.export", b"#FORMAT 4\n#BOS 1 1 1 0\n", "NEGRA export format.*Use"),
        ("x.v4_skel", b"#begin document (x)\nx 0 0 [WORD] NN -\n#end document\n", "skeleton"),
        (
            "deep.conll",
            b"#begin document (x)\n" + b"x 0 0 w (1\n" * 300 + b"#end document\n",
            "line 252: over 250 mentions are open",
        ),
        ("deep.xml", b"<exml-doc>" + b"<node>" * 5000, "ill-formed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_something_else(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert re.search(message, refusal(tmp_path / name))


def test_whole_numbers_with_a_point_are_offsets():
    line = (
        b'{"sentences": [["Ute", "ruht", "sich", "aus"]], "clusters": [[[0.0, 0.0], [2.0, 2.0]]]}'
    )
    [document] = formats.read_bytes(line, "a.jsonl")
    assert document.chains == (((0, 1, 0), (2, 3, 2)),)
    assert "[[[0, 0], [2, 2]]]" in formats.write(document, "jsonl")


def test_ragged_rows_of_no_known_layout():
    with pytest.raises(InputError, match="line 2: this row has 2 columns, and line 1 has 5"):
        list(formats.read_bytes(b"1 Er a b (1)\n2 kam\n", "x", "conll"))


def test_a_missing_file_or_part(tmp_path):
    assert "no such file" in refusal(tmp_path / "gone.conll")
    (tmp_path / "story.mmax").write_bytes((DATA / "mmax" / "story.mmax").read_bytes())
    assert "'common_paths.xml' is missing" in refusal(tmp_path / "story.mmax")


def test_a_sentence_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "SENTENCE_TOKENS", 5)
    assert "a sentence of more than 5 tokens" in refusal(DATA / "story.conll")


def test_xml_reads_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("geheim")
    (tmp_path / "other.dtd").write_text('<!ATTLIST word lemma CDATA "geheim">')
    body = '<exml-doc><body><text><word form="Er"/>{}</text></body></exml-doc>'
    entity = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    (tmp_path / "entity.xml").write_text(entity + body.format("&e;"))
    assert "declares XML entities" in refusal(tmp_path / "entity.xml")
    definition = f'<!DOCTYPE x SYSTEM "{(tmp_path / "other.dtd").as_uri()}">'
    (tmp_path / "dtd.xml").write_text(definition + body.format(""))
    [document] = formats.read(tmp_path / "dtd.xml")
    assert document.tokens[0].lemma == ""


def damaged(data, chance):
    pieces = re.split(rb"(\W)", data)
    for _ in range(chance.randint(1, 3)):
        i = chance.randrange(len(pieces))
        pieces[i] = chance.choice([b"", pieces[i] * 2, chance.choice(pieces), chance.randbytes(1)])
    return b"".join(pieces)[: chance.choice([None, None, chance.randrange(len(data))])]


@pytest.mark.parametrize("target", FUZZ["TARGETS"])
def test_damaged_files_are_read_or_refused(target):
    chance = random.Random(target)
    for seed in FUZZ["seeds"](target):
        FUZZ["TARGETS"][target](seed)
        for _ in range(40):
            FUZZ["TARGETS"][target](damaged(seed, chance))
