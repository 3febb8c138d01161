"""What is written can be read back, and annotated input keeps its other columns."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, extra

from mlncoref.corpora.formats import registry as formats
from mlncoref.document import Document, Span, in_order
from mlncoref.errors import MlncorefWarning

DATA = ROOT / "tests" / "corpora" / "data"
STORIES = sorted(path.name for path in DATA.glob("story.*"))
OTHER_CHAINS = ((Span(0, 2, 1), Span(6, 7, 6)),)
AWKWARD = ["Er", "_", "#", "(", "1)", "-", "*", "|", "->", "\\", "<&>", '"', "🚲", "[1]", "7", "ß;"]


def read(name):
    [document] = formats.read(DATA / name)
    return document


def again(document, format_name):
    [found] = formats.read_bytes(formats.write(document, format_name).encode(), "story.x")
    return found


def places(document):
    return {frozenset(span[:2] for span in chain) for chain in document.chains}


@st.composite
def documents(draw):
    """Mentions nest or lie apart. Each is in one chain, and each chain has two or more."""
    words = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6)
    document = Document.from_words("ein Text", draw(st.lists(words, min_size=1, max_size=3)))
    spans = []
    for sentence in document.sentences:
        edge = st.sampled_from(sentence)
        for first, last in draw(st.sets(st.tuples(edge, edge), max_size=5)):
            crosses = any(a < first < b <= last or first < a <= last < b - 1 for a, b, _ in spans)
            if first <= last and not crosses:
                spans.append(Span(first, last + 1))
    chains = [[], [], []]
    for span in spans:
        draw(st.sampled_from(chains)).append(span)
    return replace(document, chains=in_order(chain for chain in chains if len(chain) > 1))


@pytest.mark.parametrize("format_name", ["conll", "conllu", "jsonl", "webanno", "exportxml"])
@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(document=documents())
def test_any_document_comes_back(format_name, document):
    found = again(document, format_name)
    assert (found.words, places(found)) == (document.words, places(document))


@pytest.mark.parametrize("format_name", formats.WRITERS)
@pytest.mark.parametrize("name", STORIES)
def test_each_format_converts_to_each(name, format_name):
    for document in (read(name), replace(read(name), chains=OTHER_CHAINS)):
        found = again(document, format_name)
        assert (found.key, found.words, places(found)) == (
            "story",
            document.words,
            places(document),
        )


@pytest.mark.parametrize("format_name", ["conllu", "exportxml"])
def test_a_parse_survives(format_name):
    document = read("story.xml")
    layers = [(*t[3:5], t.head, t.dep.lower(), *t[7:]) for t in again(document, format_name).tokens]
    assert layers == [(*t[3:5], t.head, t.dep.lower(), *t[7:]) for t in document.tokens]


@pytest.mark.parametrize(
    ("name", "format_name"),
    [
        ("story.conll", "conll"),
        ("story.conll2010", "conll"),
        ("fused.conllu", "conllu"),
        ("story.tsv", "webanno"),
    ],
)
def test_an_unchanged_document_is_written_as_it_was(name, format_name):
    assert (
        formats.write(read(name), format_name).strip() == (DATA / name).read_text("utf-8").strip()
    )


@pytest.mark.parametrize(
    ("name", "format_name", "kept"),
    [
        ("story.conll", "conll", 11),
        ("story.conll2010", "conll", 16),
        ("story.corzu", "conll", 9),
        ("story.conllu", "conllu", 9),
        ("story.tsv", "webanno", 4),
    ],
)
def test_new_chains_leave_the_other_columns(name, format_name, kept):
    def rows(text):
        return [line.split("\t") for line in text.split("\n") if "\t" in line]

    old = rows((DATA / name).read_text("utf-8"))
    new = rows(formats.write(replace(read(name), chains=OTHER_CHAINS), format_name))
    assert [(row[:kept], len(row)) for row in new] == [(row[:kept], len(row)) for row in old]
    assert new != old


def test_rows_of_no_known_layout_are_written_as_conll_2012():
    [document] = formats.read_bytes(
        b"1 Er a b c d 2 x\n2 kam a b c d 0\n3 an a b c d e\n", "x", "conll"
    )
    assert formats.write(document, "conll").split("\n")[1].startswith("x\t0\t0\tEr\t")


def test_jsonl_keeps_unknown_fields():
    written = json.loads(formats.write(replace(read("story.jsonl"), chains=OTHER_CHAINS), "jsonl"))
    assert (written["genre"], written["clusters"]) == ("tale", [[[0, 1], [6, 6]]])


def test_udapi_reads_joined_documents_with_their_multiword_tokens():
    udapi = extra("udapi")
    fused = replace(read("fused.conllu"), chains=((Span(1, 3, 2), Span(8, 9, 8)),))
    text = "".join(formats.write(document, "conllu") for document in (fused, read("story.xml")))
    found = udapi.Document()
    found.from_conllu_string(text)
    entities = {tuple(m.head.form for m in entity.mentions) for entity in found.coref_entities}
    assert entities == {("Hafen", "der"), ("Lenz", "seine"), ("Säge", "Sie")}
    assert [token.form for token in next(iter(found.trees)).multiword_tokens] == ["Im"]
    assert "Bridge" not in text and "SpaceAfter=No" in text and "\n4.1\t" in text


def test_corefud_says_when_it_cuts_a_mention():
    document = replace(read("story.jsonl"), chains=((Span(0, 1), Span(3, 8, 4)),))
    with pytest.warns(MlncorefWarning, match="across sentences"):
        assert again(document, "conllu").chains[0][1] == Span(3, 6, 4)


def test_webanno_counts_in_utf_16():
    document = replace(Document.from_words("x", [["🚲", "Er"]]), chains=((Span(1, 2),),))
    rows = formats.write(document, "webanno").split("\n")
    assert rows[2:7] == [
        "",
        "",
        "#Text=🚲 Er",
        "1-1\t0-2\t🚲\t_\t_\t",
        "1-2\t3-5\tEr\t*->1-1\t*[1]\t",
    ]


def test_webanno_gets_a_chain_layer_before_its_relations():
    text = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Span|value\n#T_RL=a.Link|BT_a.Span\n\n\n"
    with pytest.warns(MlncorefWarning, match="no chains are read"):
        [document] = formats.read_bytes(f"{text}#Text=Er\n1-1\t0-2\tEr\tx\t1-1\t\n".encode(), "x")
    assert document.chains is None
    rows = formats.write(replace(document, chains=((Span(0, 1),),)), "webanno").split("\n")
    assert [row[:5] for row in rows[1:4]] == ["#T_SP", "#T_CH", "#T_RL"]
    assert rows[-2] == "1-1\t0-2\tEr\tx\t*->1-1\t*[1]\t1-1\t"


@pytest.mark.parametrize("format_name", formats.WRITERS)
def test_an_empty_document(format_name):
    written = formats.write(Document("leer", "", (), (), chains=()), format_name)
    assert not any(d.tokens for d in formats.read_bytes(written.encode(), "x", format_name))
