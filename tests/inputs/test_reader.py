"""Tables, PDF, OpenDocument and e-mail, from the file to its documents."""

import datetime
import gzip
import io
import zipfile
from email.message import EmailMessage

import openpyxl
import pytest
from fpdf import FPDF
from support import extra

from mlncoref.corpora.formats import registry
from mlncoref.errors import InputError, MlncorefWarning
from mlncoref.inputs import limits, reader
from mlncoref.inputs.cleaning import paragraphs
from mlncoref.inputs.items import Reading
from mlncoref.inputs.sources import Source

FIRST, SECOND = "Die Wirtin kam, sah und grüßte.", "Sie fror, denn es zog."
ROWS = [("7", FIRST), ("8", SECOND)]


@pytest.fixture
def read(tmp_path):
    def read(name, data, **choices):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        found = reader.read(Source(str(tmp_path / name), name), Reading(**choices), registry)
        return [str(item) if isinstance(item, InputError) else item for item in found]

    return read


def pairs(items):
    return [(item.key, item.text) for item in items]


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", f"id;text\n7;{FIRST}\n8;{SECOND}\n"),
        ("a.csv", f'Text, Stand Mai,\r\n,\r\nID,TEXT\r\n7,"{FIRST}"\r\n,\r\n8,"{SECOND}"'),
        ("a.csv", f"sep=|\nInhalt|Id|Ort\n{FIRST}|7|Bad Ems\n{SECOND}|8|Ulm".encode("cp1252")),
        (
            "a.tsv.gz",
            gzip.compress(f"\ttext\tid\t\n0\t{FIRST}\t7\t\n1\t{SECOND}\t8".encode("utf-16")),
        ),
        ("export.txt", f"Id\tText\n7\t{FIRST}\n8\t{SECOND}\n"),
        (
            "a.xlsx",
            workbook(
                [["Gäste"], [], [None, "ID", "Bericht"], [None, 7.0, FIRST], [], [None, 8, SECOND]]
            ),
        ),
        ("export", workbook([["id", "text"], *ROWS], [])),
    ],
    ids=["semicolons", "title", "prose", "padded", "by-content", "xlsx", "xlsx-by-content"],
)
def test_a_table_has_one_document_a_row(read, name, data):
    assert pairs(read(name, data)) == ROWS


@pytest.mark.parametrize("header", ["", "Inhalt\n", "text\n"])
def test_one_column_is_not_split_at_its_commas(read, header):
    assert [item.text for item in read("a.csv", f"{header}{FIRST}\n{SECOND}")] == [FIRST, SECOND]


def test_prose_that_begins_like_a_header_is_no_table(read):
    assert len(read("a.txt", f"Text, Bild, Ton\n{FIRST}\n{SECOND}")) == 1


def test_what_is_ambiguous_in_a_table_is_named(read):
    two = f"Frage;Antwort\n{FIRST};{SECOND}"
    assert "2 columns hold running text" in read("a.csv", two)[0]
    assert pairs(read("a.csv", two, column="antwort")) == [("a.csv:2", SECOND)]
    assert "no column 'x'. Choose from 'Frage', 'Antwort'" in read("a.csv", two, column="x")[0]
    cut, whole = read("a.csv", f"id,text\n7,{FIRST}\n8,Er kam.")
    assert "line 2: has more cells than the header" in cut and whole.key == "8"
    with pytest.warns(MlncorefWarning, match="a.csv: no text was found"):
        assert read("a.csv", "id;text\n") == []


def test_other_columns_and_keys_are_kept(read):
    day = datetime.datetime(2020, 5, 1)
    book = workbook([["Text", "Tag", "n"], [FIRST, day, 3]], [["Summe"], [1, 2], [3, 4]])
    with pytest.warns(MlncorefWarning, match="sheet Sheet1: no column holds running text"):
        (item,) = read("a.xlsx", book, keep=("*",))
    assert (item.key, item.fields) == ("a.xlsx:Sheet:2", {"Tag": str(day), "n": 3})
    line = '{"id": 7, "Body": "Er kam.", "url": "u", "n": 1}'
    (item,) = read("a.jsonl", line, column="body", keep=("url",))
    assert (item.key, item.text, item.fields) == ("7", "Er kam.", {"url": "u"})


def test_parquet(read, monkeypatch):
    arrow, parquet, stream = extra("pyarrow"), extra("pyarrow.parquet"), io.BytesIO()
    table = arrow.table({"id": [7, 8], "Inhalt": [FIRST, SECOND], "v": [[0.5], None]})
    parquet.write_table(table, stream)
    assert pairs(read("a", stream.getvalue())) == ROWS
    items = read("a", stream.getvalue(), column="inhalt", keep=("v",))
    assert [item.fields for item in items] == [{"v": [0.5]}, {"v": None}]
    assert "not a readable Parquet file" in read("a.parquet", stream.getvalue()[:-9])[0]
    monkeypatch.setattr(limits, "MAX_TABLE", 10)
    assert "more than 10 bytes" in read("a", stream.getvalue())[0]


def test_a_workbook_of_too_many_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    assert "more than 2 rows" in read("a.xlsx", workbook([["id", "text"], *ROWS]))[0]


def pdf(*pages):
    """Each page is its lines, each with its height on the page and its size."""
    document = FPDF()
    for lines in pages:
        document.add_page()
        for y, size, text in lines:
            document.set_font("helvetica", size=size)
            document.text(20, y, text)
    return bytes(document.output())


def test_pdf_without_heads_numbers_notes_and_broken_words(read):
    data = pdf(
        [
            (280, 9, "Seite 1"),
            (10, 11, "Jahresbericht 2020"),
            (30, 16, "Das Gasthaus"),
            (45, 11, "Am Abend saß die Wirtin noch lange bei ihrem Nach-"),
            (50, 11, "barn. Sie erzählte ihm von der Reise und vom Bürger-"),
            (260, 8, "1 Der Hund bellt."),
        ],
        [
            (10, 11, "Jahresbericht 2020"),
            (30, 11, "meister, der sie an den Bahnhof gebracht hatte, und"),
            (35, 11, "er lachte."),
            (45, 11, "Dann ging er."),
            (280, 9, "Seite 2"),
        ],
    )
    assert read("a.pdf", data)[0].text.split("\n\n") == [
        "Das Gasthaus",
        "Am Abend saß die Wirtin noch lange bei ihrem Nachbarn. Sie erzählte ihm von der Reise und "
        "vom Bürgermeister, der sie an den Bahnhof gebracht hatte, und er lachte.",
        "Dann ging er.",
    ]


def test_a_scan_and_too_many_pages_are_refused(read):
    assert "no text layer, so it is probably a scan" in read("a.pdf", pdf([]))[0]
    assert "5,001 pages, and the limit is 5,000" in read("a.pdf", pdf(*[[]] * 5001))[0]


def test_opendocument(read):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "text")
    )
    content = (
        f'<office:document-content {spaces}><style:style style:name="T1">'
        '<style:text-properties text:display="none"/></style:style><office:text>'
        "<text:tracked-changes><text:p>Hund</text:p></text:tracked-changes><text:h>Sturm</text:h>"
        "<text:p>Er<text:note><text:p>Hund</text:p></text:note><text:s/>k<text:soft-page-break/>am"
        '<text:span text:style-name="T1">Hund</text:span>.</text:p>'
        "</office:text></office:document-content>"
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("content.xml", content)
    assert read("a", stream.getvalue())[0].text == "Sturm\n\nEr kam."
    assert "not a readable OpenDocument text" in read("a.odt", stream.getvalue()[:-30])[0]


def message(text=FIRST, **content):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ida@example.org", "Der Hund"
    mail.set_content(text, **content)
    return mail


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_the_body_of_a_message(read, cte, charset):
    (item,) = read("a", bytes(message(cte=cte, charset=charset)))
    assert [paragraph.text for paragraph in paragraphs(item.text)] == [FIRST]
    assert item.extracted == (cte != "8bit")  # otherwise offsets count in the file


@pytest.mark.parametrize("end", [b"\r", b"  \r\n"])
def test_a_message_that_an_editor_has_saved(read, end):
    data = bytes(message(FIRST * 4, cte="quoted-printable")).replace(b"\n", end)
    assert read("a", data)[0].text.strip() == FIRST * 4


def test_html_attachments_mailboxes_and_the_limit(read, monkeypatch):
    mail = message(f"<p>{SECOND}<p hidden>Hund", subtype="html")
    mail.add_attachment("Der Hund bellt.", filename="a.txt")
    box = b"".join(b"From a Mon May  4 2020\n" + bytes(one) for one in (message(), mail))
    assert pairs(read("a.mbox", box)) == [("a.mbox:1", FIRST + "\n"), ("a.mbox:2", SECOND)]
    monkeypatch.setattr(limits, "MAX_PARTS", 2)
    assert "2 parts, and this has more" in read("a.eml", bytes(mail))[0]
