"""One story in every format, and each format's own traps."""

import gzip
import json
import re
import shutil
import zipfile

import pytest
from support import ROOT

from mlncoref.corpora.formats import registry as formats
from mlncoref.errors import InputError, MlncorefWarning

DATA = ROOT / "tests" / "corpora" / "data"
WORDS = [["Jörg", "Lenz", "ölt", "seine", "Säge", "."], ["Sie", "glänzt", "."]]
CHAINS = [[(0, 2), (3, 4)], [(3, 5), (6, 7)]]
FILES = {
    "story.conll": "conll",
    "story.conll2010": "conll",
    "story.corzu": "conll",
    "story.conllu": "conllu",
    "story.tsv": "webanno",
    "story.jsonl": "jsonl",
    "story.txt": "inline",
    "story.xml": "exportxml",
    "tei/story.xml": "tei",
}
PROJECTS = {
    "mmax/story.mmax": "mmax",
    "i2b2/chains/story.txt.chains": "i2b2",
    "knowtator/coreference-annotation/knowtator-2/story.xml": "knowtator",
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
    "blank-lines": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing-spaces": lambda text: text.replace("\n", " \n").encode(),
    "trailing-tabs": lambda text: text.replace("\n", "\t\t\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def text_of(name):
    return (DATA / name).read_text("utf-8")


def one(text, **options):
    [document] = formats.read_bytes(text.encode(), "story.x", **options)
    return document


def places(document):
    return [[span[:2] for span in chain] for chain in document.chains]


@pytest.mark.parametrize(("name", "format_name"), (FILES | PROJECTS).items())
def test_every_format_gives_the_story(name, format_name):
    assert formats.detect(DATA / name) == format_name
    [document] = formats.read(DATA / name)
    assert (document.key, document.words, places(document)) == ("story", WORDS, CHAINS)
    assert all(document.text[t.start : t.end] == t.text for t in document.tokens)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(name, way, tmp_path):
    path = tmp_path / "Säge 1.txt"
    path.write_bytes(SAVED[way](text_of(name)))
    [document] = formats.read(path)
    assert (document.words, places(document)) == (WORDS, CHAINS)


@pytest.mark.parametrize("name", ["story.conll", "story.conll2010", "story.corzu", "story.conllu"])
def test_spaces_for_tabs(name):
    document = one(text_of(name).replace("\t", "   "))
    assert (document.words, places(document)) == (WORDS, CHAINS)


@pytest.mark.parametrize("name", ["story.conll", "story.corzu", "story.conllu", "story.tsv"])
def test_cells_that_a_spreadsheet_has_quoted(name):
    text = text_of(name).replace("\t.\t", '\t""""\t')
    assert one(text).words[1] == ["Sie", "glänzt", '"']
    document = one(re.sub(r"[^\t\n]+", r'"\g<0>"', text_of(name)))
    assert (document.words, places(document)) == (WORDS, CHAINS)


def test_control_characters_are_no_part_of_a_word():
    assert one(text_of("story.conllu").replace("\tSie\t", "\tSie\0\t") + "\x1a").words == WORDS


@pytest.mark.parametrize("name", ["story.conll2010", "story.corzu", "story.conllu", "story.xml"])
def test_a_treebank_gives_its_layers(name):
    document = one(text_of(name))
    saw, she = document.tokens[4], document.tokens[6]
    assert (saw.lemma, saw.tag, saw.head, saw.gender, saw.number, saw.case) == (
        *("Säge", "NN", 2),
        *("f", "s", "a"),
    )
    assert (she.head, she.person, document.tokens[3].gender) == (7, "3", "f")
    assert document.scheme == ("ud" if name.endswith("u") and "conll" in name else "tueba")


@pytest.mark.parametrize("name", ["story.conll", "story.conll2010", "story.tsv", "story.xml"])
def test_names(name):
    found = [(t.name_type, t.opens_name) for t in one(text_of(name)).tokens[:3]]
    assert found == [("PER", True), ("PER", False), ("", False)]


@pytest.mark.parametrize(
    "text",
    [
        "Er kam.\nSie ging.\n",
        "# Kapitel 1\n\nEr kam.\n",
        "# text = nur eine Überschrift\n\nEr kam.\n",
        "1 Am Montag kamen 3 von 7 Gästen zu spät .\n2 Am Freitag kamen 4 von 9 Gästen zu spät .\n",
        "<TEI><text><p><persName>Jörg</persName> kam.</p></text></TEI>",
        "[1] Er kam.",
        "",
    ],
)
def test_ordinary_text_is_no_corpus(text):
    assert formats.detect(text.encode()) is None


def test_semeval_columns_fall_back_one_layer_at_a_time():
    with pytest.warns(MlncorefWarning, match="predicted columns have no morphology, names"):
        lenz = one(text_of("story.conll2010"), columns="predicted").tokens[1]
    assert (lenz.tag, lenz.head, lenz.dep, lenz.gender) == ("NN", 2, "OBJA", "m")


def test_conll_files_of_two_kinds_can_be_joined():
    joined = text_of("story.conll") + text_of("story.conll2010")
    assert [d.words for d in formats.read_bytes(joined.encode(), "x")] == [WORDS, WORDS]


def test_conll_parts_speakers_and_bare_numbers():
    text = text_of("story.conll").replace("part 000", "part 002").replace("*\t-\n", "*\t1\n", 1)
    document = one(text)
    assert (document.key, set(document.speakers), places(document)) == ("story_2", {"Ute"}, CHAINS)


def test_parzu_without_coreference_is_unannotated():
    rows = [
        line and line.rpartition("\t")[0] + "\t_" for line in text_of("story.corzu").split("\n")
    ]
    assert one("\n".join(rows)).chains is None


def test_corefud_with_fused_words_empty_nodes_and_gaps():
    document = one(text_of("fused.conllu"))
    assert document.text == "Im Hafen lag ein Kahn fest, der leckte."
    assert document.words[0][:3] == ["In", "dem", "Hafen"]
    assert document.chains == (((1, 3, 2),), ((4, 10, 5), (8, 9, 8)))
    assert document.source["gaps"] == {(4, 10): {6, 7}}
    assert [t.tag for t in document.tokens[:4]] == ["APPR", "ART", "NN", "VVFIN"]


def test_corefud_fields_follow_the_header():
    text = text_of("story.conllu").replace("eid-etype-head-other", "GRP-etype-rank")
    assert one(text).chains[1][0].head == -1
    assert one(text_of("story.conllu")).chains[1][0].head == 4


@pytest.mark.parametrize(
    ("kind", "chains", "non_referring", "unlabelled"),
    [
        ("cataphoric", CHAINS, set(), set()),
        ("bound", CHAINS, set(), set()),
        ("instance", CHAINS[:1], set(), {6}),
        ("split_antecedent", CHAINS[:1], set(), {6}),
        ("expletive", CHAINS[:1], {6}, set()),
    ],
)
def test_exportxml_relations(kind, chains, non_referring, unlabelled):
    text = text_of("story.xml").replace('"anaphoric" target="s1_501"', f'"{kind}" target="s1_501"')
    document = one(text)
    assert places(document) == chains
    assert (document.non_referring, document.unlabelled) == (non_referring, unlabelled)


def test_exportxml_reports_what_it_passes_over():
    text = text_of("story.xml").replace('target="s1_501"', 'target="s9_9"')
    with pytest.warns(MlncorefWarning, match="1 references to nothing"):
        assert places(one(text)) == CHAINS[:1]


def test_exportxml_in_latin_9_with_an_id_used_twice():
    text = text_of("story.xml").replace("UTF-8", "ISO-8859-15").replace('form="."', 'form="€"')
    text = text.replace('xml:id="s2"', 'xml:id="s1"')
    [document] = formats.read_bytes(text.encode("iso8859-15"), "x")
    assert document.words[1] == ["Sie", "glänzt", "€"]


def test_exportxml_is_streamed():
    head, article, _ = text_of("story.xml").replace("</body>", "<text ").split("<text ")
    cut_short = head + f"<text {article}" * 100 + "<text"
    assert next(formats.read_bytes(cut_short.encode(), "x")).words == WORDS


def test_jsonl_of_word_pieces():
    record = {
        "sentences": [["[CLS]", "Die", "Sä", "##ge", ".", "[SEP]"], ["[CLS]", "Sie", "[SEP]"]],
        "subtoken_map": [0, 0, 1, 1, 2, 2, 3, 3, 3],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 2],
        "clusters": [[[1, 3], [7, 7]]],
    }
    document = one(json.dumps(record))
    assert (document.words, places(document)) == (
        [["Die", "Säge", "."], ["Sie"]],
        [[(0, 2), (3, 4)]],
    )


def test_jsonl_of_running_text():
    clusters = [[[0, 9], [14, 19]], [[14, 24], [27, 30]]]
    text = "Jörg Lenz ölt seine Säge.\n\nSie glänzt."
    document = one(json.dumps({"text": text, "char_clusters": clusters}))
    assert (document.text, document.paragraphs) == (text, (0, 6))
    assert (document.words, places(document)) == (WORDS, CHAINS)


def test_jsonl_of_chains_alone_is_read_on_request(tmp_path):
    (tmp_path / "out.jsonl").write_text('{"doc_key": "a", "clusters": [[[7, 8], [2, 2]]]}\n')
    [document] = formats.read(tmp_path / "out.jsonl", wordless=True)
    assert (document.tokens, places(document)) == ((), [[(2, 3), (7, 9)]])
    with pytest.raises(InputError, match="sentences"):
        list(formats.read(tmp_path / "out.jsonl"))


def test_a_span_in_two_chains_is_first_in_the_one_that_opens_first():
    text = text_of("story.conll").replace("\t(0\n", "\t(0(5\n").replace("\t0)\n", "\t5)0)\n")
    assert places(one(text))[:2] == [CHAINS[0], [(0, 2)]]


def test_droc_speakers():
    document = one(text_of("tei/story.xml"))
    assert (document.speakers, document.quotations) == ((), ((6, 9, 0, None, True),))


def test_inline_marks_a_pronoun_without_one_antecedent():
    document = one("# mlncoref inline 1\nUte traf Jörg \\[sic\\]. [Sie]0 lachten.")
    assert document.text == "Ute traf Jörg [sic]. Sie lachten."
    assert [document.tokens[i].text for i in document.unlabelled] == ["Sie"]


def test_a_folder_and_its_archives(tmp_path):
    shutil.make_archive(tmp_path / "a", "gztar", DATA / "mmax")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.write(DATA / "story.xml", "inner/story.xml")
        archive.writestr("__MACOSX/._story.xml", b"\0")
    (tmp_path / "README.txt").write_text("Zwei Fassungen.")
    assert [places(document) for document in formats.read(tmp_path)] == [CHAINS, CHAINS]
