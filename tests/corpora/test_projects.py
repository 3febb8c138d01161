"""What annotation tools export: whole projects, custom layers, named chains, further columns."""

import io
import json
import zipfile

import pytest

from mlncoref.corpora.formats import registry as formats
from mlncoref.document import Document, Span
from mlncoref.errors import MlncorefWarning


def tsv(second):
    """A text in which "Anna" is chained with this token."""
    plain = Document.from_words("x", [["Anna", "sah", "ihre", "Tür", "sie", "ihr"]])
    chains = ((Span(0, 1, 0), Span(second, second + 1, second)),)
    return formats.write(
        Document("x", plain.text, plain.tokens, plain.sentences, chains=chains), "webanno"
    )


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def seconds(documents):
    return {document.key: document.chains[0][1].start for document in documents}


PROJECT = {
    "exportedproject.json": '{"name": "x"}',
    "log/event.log": '{"event": "opened"}',
    **{f"source/{name}.tsv": tsv(1) for name in "abc"},
    **{f"annotation/{name}.tsv/INITIAL_CAS.tsv": tsv(1) for name in "abc"},
    "annotation/a.tsv/eva.tsv": tsv(2),
    "curation/a.tsv/CURATION_USER.tsv": tsv(3),
    "annotation/b.tsv/admin.tsv": tsv(1),  # only opened
    "annotation/b.tsv/test.tsv": tsv(4),
    "annotation/c.tsv/eva.zip": zipped({"eva.tsv": tsv(5)}),
}


def test_each_text_of_a_project_is_read_once(tmp_path):
    (tmp_path / "project.zip").write_bytes(zipped(PROJECT))
    documents = list(formats.read(tmp_path / "project.zip"))
    assert len(documents) == 3
    assert seconds(documents) == {"a": 3, "b": 4, "c": 5}


@pytest.mark.parametrize(
    ("more", "warning", "expected"),
    [
        ({"source/d.tsv": tsv(2)}, "1 of the project's 4 texts", {"d": 2}),
        ({"annotation/b.tsv/zoe.tsv": tsv(2)}, "other annotation by zoe", {"b": 4}),
    ],
)
def test_what_a_project_leaves_open_is_named(tmp_path, more, warning, expected):
    (tmp_path / "project.zip").write_bytes(zipped(PROJECT | more))
    with pytest.warns(MlncorefWarning, match=warning):
        assert seconds(formats.read(tmp_path / "project.zip")).items() >= expected.items()


def test_a_folder_called_annotation_is_no_project(tmp_path):
    files = {"annotation/train/a.tsv": tsv(2), "annotation/train/b.tsv": tsv(3)}
    (tmp_path / "own.zip").write_bytes(zipped(files))
    assert seconds(formats.read(tmp_path / "own.zip")) == {"a": 2, "b": 3}


CUSTOM = """#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Referent|entity|infstat
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent


#Text=Annas Haus steht . Es gefällt ihr . Die Tür
1-1 0-5 Annas person|place[1] new|new[1] ana 2-3
1-2 6-10 Haus place[1] new[1] _ _
1-3 11-16 steht _ _ _ _
2-1 19-21 Es place giv ana|bridge:def 1-1[1_0]|3-1[2_0]
2-2 22-29 gefällt _ _ _ _
2-3 30-33 ihr person giv _ _
3-1 36-39 Die object[2] acc[2] _ _
3-2 40-43 Tür object[2] acc[2] _ _
"""


def one(text):
    lines = (line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n"))
    [document] = formats.read_bytes("\n".join(lines).encode(), "x")
    return document


def places(document):
    return [[span[:2] for span in chain] for chain in document.chains]


def test_custom_layers_of_spans_and_relations():
    expected = [[(0, 2), (3, 4)], [(0, 1), (5, 6)], [(6, 8)]]
    assert places(one(CUSTOM)) == expected
    assert places(one(formats.write(one(CUSTOM), "webanno"))) == expected


def test_other_custom_layers_are_named():
    with pytest.warns(MlncorefWarning, match="no chains are read from 'webanno.custom.Role'"):
        assert one(CUSTOM.replace("Coref", "Role").replace("Referent", "Actor")).chains is None


def test_chains_with_names():
    rows = "0 Annas (place-2(person-1)\n1 Haus place-2)\n2 gefällt _\n3 ihr (person-1)\n"
    assert places(one(f"# begin document \n{rows}\n# end document\n")) == [
        [(0, 2)],
        [(0, 1), (3, 4)],
    ]


def test_the_header_of_the_treebanks_own_files():
    document = Document.from_words("T990507.2", [["Ja"]])
    written = formats.write(document, "conll-tuebadz")
    assert written.startswith("#begin document T990507.2\nT990507.2\t")
    assert one(written).key == "T990507.2"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "# text = x\n1 Anna _ PROPN _ _ 2 nsubj _ Role=A|SpaceAfter=No\n"
            "2 geht _ VERB _ _ 0 root _ _",
            "Role",
        ),
        (
            "#begin document x\nx 0 0 Anna NE * - - - - * A (1)\n"
            "x 0 1 geht VVFIN * - - - - * - -\n#end document",
            "12",
        ),
        (
            json.dumps({"sentences": [["Anna", "geht"]], "role": [["A", "-"]]}, separators=",:"),
            "role",
        ),
        (
            '<exml-doc><text><word form="Anna" role="A"/><word form="geht"/></text></exml-doc>',
            "role",
        ),
    ],
)
def test_further_columns(text, name):
    assert one(text).columns == {name: ("A", "")}


def test_an_edition_with_linked_names_is_not_droc():
    text = '<TEI><p><persName xml:id="a">Eva</persName> <persName prev="#a">{}</persName></p></TEI>'
    assert formats.detect(text.format("sie").encode()) is None
    assert formats.detect(text.format("<w>sie</w>").encode()) == "tei"
