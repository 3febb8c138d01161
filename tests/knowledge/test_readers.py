import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared

from mlncoref.errors import InputError
from mlncoref.knowledge.network.sources import merge
from mlncoref.knowledge.triplets.readers import read_triplets, write_triplets
from mlncoref.knowledge.triplets.store import Store, Triplet

TABLE = "Aspirin\tIsA\tMedikament\nSalbe\tCapableOf\tkühlen\n"
ROWS = [("Aspirin", "IsA", "Medikament"), ("Salbe", "CapableOf", "kühlen")]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "own.tsv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [triplet[:3] for triplet in read_triplets(path, **options)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        gzip.compress(TABLE.encode()),
        TABLE.replace("\t", ";"),
        '"' + TABLE.strip().replace("\t", '","').replace("\n", '"\n"') + '"',
        f"```tsv\n{TABLE}```\n",
        TABLE.replace("ü", "u\u0308"),
        "# mine\n\n" + TABLE + "\t\t\n",
        "Mein Wissen\nKopf\tRelation\tZiel\n" + TABLE,
        "tail\thead\trelation\nMedikament\tAspirin\tIsA\nkühlen\tSalbe\tCapableOf\n",
        "IsA\tAspirin\tMedikament\nCapableOf\tSalbe\tkühlen\n",
        TABLE.replace("\n", "\ta remark\n"),
    ],
    ids=lambda _: "",
)
def test_a_table_in_its_layouts(read, content):
    assert read(content) == ROWS


def test_an_old_encoding_that_shows_late_loses_no_line(read):
    rows = read(("a\tIsA\tb\n" * 150_000 + TABLE).encode("cp1252"))
    assert (len(rows), rows[-2:]) == (150_002, ROWS)


def test_confidence_must_be_above_two_where_there_is_one(read):
    content = "IsA\towl\tbird\t2.5\nIsA\towl\tfish\t2.0\nIsA\telk\tdeer\n"
    assert [row[2] for row in read(content)] == ["bird", "deer"]
    assert len(read(content, min_confidence=1)) == 3


def test_conceptnet_assertions(read):
    def line(head, tail, weight):
        return f"/a/[x]\t/r/IsA\t{head}\t{tail}\t{json.dumps({'weight': weight})}\n"

    content = (
        line("/c/en/tea_kettle/n", "/c/en/pot", 3)
        + line("/c/en/owl", "/c/en/fish", 1)
        + line("/c/fr/hibou", "/c/fr/oiseau", 3)
        + line("/c/de/eule", "/c/en/bird", 3)
    )
    assert read(content) == [("tea kettle", "IsA", "pot")]


def test_obo(read):
    content = (
        "format-version: 1.2\n\n[Term]\nid: X:1\nname: ache\n\n[Term]\nid: X:2\nname: earache\n"
        'synonym: "otalgia" EXACT []\nsynonym: "buzz" RELATED []\nis_a: X:1 ! old name\n\n'
        "[Term]\nid: X:3\nname: vapours\nis_a: X:1\nis_obsolete: true\n\n"
        "[Typedef]\nid: part_of\nname: part of\nis_a: X:1\n"
    )
    assert read(content) == [
        ("otalgia", "Synonym", "earache"),
        ("earache", "IsA", "ache"),
        ("otalgia", "IsA", "ache"),
    ]


def test_i2b2_concepts(read):
    content = 'c="the x-ray" 1:0 1:1||t="test"\nc="it" 2:0 2:0||t="pronoun"\n'
    assert read(content) == [("the x-ray", "is", "test")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + "Salbe kühlt\n", "line 3: 'Salbe kühlt' is not a triplet"),
        (TABLE + "Salbe\t\tkühlen\n", "line 3"),
        ("", "holds no triplet"),
        ("IsA\towl\tbird\thigh\n", "line 1: the confidence 'high'"),
        ("/a/[x]\t/r/IsA\t/c/en/a\t/c/en/b\t{\n", "line 1: not a ConceptNet assertion"),
        (gzip.compress(TABLE.encode())[:-12], "cut short"),
        (TABLE.encode() + b"a\tb\t\xff\n", "line 3"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "own.tsv"),
    ],
    ids=lambda _: "",
)
def test_a_bad_file_is_named_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


CELLS = st.text('ab ü"#,;\t', min_size=1).map(lambda s: " ".join(s.split())).filter(bool)


@given(st.lists(st.builds(Triplet, CELLS, CELLS, CELLS, CELLS), min_size=1, unique=True))
def test_what_is_written_is_read_back(tmp_path_factory, triplets):
    path = tmp_path_factory.getbasetemp() / "written.tsv"
    assert write_triplets(path, triplets) == len(triplets)
    assert list(read_triplets(path)) == triplets


def test_the_store_ignores_case_and_article_and_merges_sources():
    first = Triplet("the CT scan", "is", "test", "medical")
    other = Triplet("Apfel", "IsA", "Obst", "own")
    store = Store([first, first._replace(head="CT-scan", source="own"), other])
    assert store.about("a ct scan") == [first]
    assert store.about("die Äpfel", "der Apfel") == [other]
    assert store.sources() == {"medical": 1, "own": 2}


def test_the_public_files():
    folder = shared("knowledge")
    medical = [f"medical={path}" for path in sorted(folder.glob("medical-en/*.[to][sb][vo]"))]
    store = merge([f"omcs={folder}/conceptnet-en/train.txt.gz", *medical], None, "en")
    assert len(medical) == 3
    assert store.sources()["omcs"] == 100_000
    assert ("HasA", "seed") in [triplet[1:3] for triplet in store.about("the apple")]
    assert {t.relation for t in store.about("influenza") if t.source == "medical"} == {
        "IsA",
        "HasSymptom",
    }


FACTS = [("Eiche", "IsA", "Baum"), ("Salbe", "kühlt", "Haut, Muskel"), ("Axt", "UsedFor", "Holz")]


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "({1}, {2}, {3})"),
        ("Mein Wissen\n\n", "{0}. ({1}; {2}; {3})."),
        ("", "- ['{1}', '{2}', '{3}'],"),
        ("Nr;Begriff;Relation;Eigenschaft\n", "{0};{1};{2};{3}"),
        ("Lfd.;Wort;Art;Was\n", "{0};{1};{2};{3}"),
        ("Stand: Mai, Juni, Juli\nBegriff\tEigenschaft\tBEZIEHUNG\n", "{1}\t{3}\t{2}"),
        (",a,b,c\n", '{0},{1},{2},"{3}"'),
        ("", "{0}.\t{1}\t{2}\t{3}"),
        ("", "T-{0};{1};{2};{3}"),
        ("", "{1};{3};{2}"),
        ("sep=;\r\nWissen;;\r\n;;\r\n", "{1};{2};{3};;\r"),
        ("Wissen, Teil 1\n\n", "\t{1}\t{2}\t{3}"),
        ("| Wort | Relation | Was |\n|---|:-:|---|\n", "| {1} | {2} | {3} |"),
    ],
)
def test_tables_as_people_type_and_save_them(tmp_path, top, row):
    path = tmp_path / "facts.csv"
    path.write_text(top + "\n".join(row.format(n, *t) for n, t in enumerate(FACTS, 1)), "utf-8")
    assert [triplet[:3] for triplet in read_triplets(path)] == FACTS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a, IsA, b) (b, IsA, c)", [("a", "IsA", "b"), ("b", "IsA", "c")]),
        ("(R)-Form\tIsA\tStoff (fest)", [("(R)-Form", "IsA", "Stoff (fest)")]),
        ("747\tIsA\tFlugzeug", [("747", "IsA", "Flugzeug")]),
        ('a,tut,b\nc,tut,"d; e"', [("a", "tut", "b"), ("c", "tut", "d; e")]),
    ],
)
def test_brackets_numbers_and_separators_within_cells(tmp_path, text, expected):
    (tmp_path / "facts").write_text(text)
    assert [triplet[:3] for triplet in read_triplets(tmp_path / "facts")] == expected
