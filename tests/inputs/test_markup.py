import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mlncoref.errors import InputError
from mlncoref.inputs import limits, word
from mlncoref.inputs import tei as tei_reader
from mlncoref.inputs.html import read_html


def read_tei(data, name):
    return tei_reader.read_tei(data, name)[0]


def read_docx(data, name):
    return word.read_docx(io.BytesIO(data), name)


def tei(body, prologue=""):
    return (
        f'{prologue}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Kopf</title>'
        f"</teiHeader><text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<h1>Sturm</h1><p>Der <b>K&uuml;s</b>ter\n  kam.<p>Er fror.",
            "Sturm\n\nDer Küster kam.\n\nEr fror.",
        ),
        (
            "<title>T</title><style>p{}</style><nav>Start</nav><script>a<b</script>Er kam.",
            "Er kam.",
        ),
        ("<p hidden>Nein</p><!-- nein --><p>Er<br>kam.</p>", "Er\nkam."),
        ("<table><tr><td>Eins<td>Zwei</table>", "Eins\n\nZwei"),
        ("<pre>Er kam.\n\nSie ging.</pre>", "Er kam.\n\nSie ging."),
        ('<?xml version="1.0" encoding="latin-1"?><html><p>Grüße</p></html>', "Grüße"),
        ("<html><body><p>Eins</p></body></html><p>Zwei</p>", "Eins\n\nZwei"),
        ("<!-- nichts -->", ""),
        ("", ""),
    ],
)
def test_html(page, expected):
    assert read_html(page.encode(), "a.html") == expected


@pytest.mark.parametrize(
    ("declared", "real"),
    [("utf-8", "cp1252"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16"), ("iso-8859-15",) * 2],
)
def test_the_bytes_count_for_more_than_a_stale_declaration(declared, real):
    page = f'<meta charset="{declared}"><p>Grüße für 5 €'
    assert read_html(page.encode(real), "a") == "Grüße für 5 €"
    text = tei("<p>Grüße für 5 €</p>", f'\n<?xml version="1.0" encoding="{declared}"?>')
    assert read_tei(text.encode(real), "a") == "Grüße für 5 €"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>Eins</head><p>Er<note>Fußnote</note> <hi>kam</hi>.</p>", "Eins\n\nEr kam."),
        ('<p>Der Kapi-\n<lb break="no"/>tän<lb/>kam.</p>', "Der Kapitän kam."),
        ("<p>Der Kapi-<lb/>\ntän kam.</p>", "Der Kapi-\ntän kam."),
        ("<p>Die <choice><orig>Thür</orig> <reg>Tür</reg></choice></p>", "Die Tür"),
        ("<p>Er <fw>12</fw><pb/><del>ging</del><add>kam</add></p>", "Er kam"),
        ("<lg><l>Er kam</l><l>Und ging</l></lg>", "Er kam Und ging"),
        ("<p><s><w>Er</w><w>kam</w><pc>.</pc></s></p>", "Er kam."),
        ("<p>K&uuml;ster &amp; Sohn</p>", "Küster & Sohn"),
    ],
)
def test_tei(body, expected):
    assert read_tei(tei(body).encode(), "a.xml") == expected


def test_a_cut_tei_file_names_the_line():
    with pytest.raises(InputError, match=r"a.xml, line 3: not well-formed XML .*complete copy"):
        read_tei(tei("\n<p>Er kam.</p>\n<p>Sie ging.</p>").encode()[:-30], "a.xml")


def test_an_entity_of_the_file_itself_is_read():
    text = tei("<p>&ort; liegt im Norden.</p>", '<!DOCTYPE TEI [<!ENTITY ort "Kiel">]>')
    assert read_tei(text.encode(), "a.xml") == "Kiel liegt im Norden."


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE TEI [<!ENTITY other SYSTEM "{folder}/other.txt">]>',
        '<!DOCTYPE TEI SYSTEM "{folder}/other.dtd">',
        '<!DOCTYPE TEI [<!ENTITY % more SYSTEM "{folder}/other.dtd"> %more;]>',
    ],
)
def test_other_files_are_never_read(tmp_path, doctype):
    (tmp_path / "other.txt").write_text("Fremdes")
    (tmp_path / "other.dtd").write_text('<!ENTITY other "Fremdes">')
    text = tei("<p>Er &other; kam.</p>", doctype.format(folder=tmp_path.as_uri()))
    with pytest.raises(InputError, match=r"a\.xml.*entity") as refusal:
        read_tei(text.encode(), "a.xml")
    assert "Fremdes" not in str(refusal.value)


def test_entities_cannot_multiply():
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    text = tei("<p>&e9;</p>", f'<!DOCTYPE TEI [<!ENTITY e0 "Er kam. ">{nested}]>')
    with pytest.raises(InputError, match=r"a\.xml"):
        read_tei(text.encode(), "a.xml")


def test_nesting_is_limited():
    with pytest.raises(InputError, match="nested more than 200 deep"):
        read_tei(tei("<hi>" * 201 + "</hi>" * 201).encode(), "a.xml")
    with pytest.raises(InputError, match="nested more than 2,000 deep"):
        read_html(b"<div>" * 2001, "a.html")
    assert read_html(b"<font>Er kam. " * 1000, "a.html").count("Er kam.") == 1000


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def test_word_with_a_table_and_tracked_changes():
    document = docx.Document()
    document.add_heading("Sturm")
    paragraph = document.add_paragraph("Der Küs")
    paragraph.add_run("ter ").bold = True
    for change in (
        f"<w:del {nsdecls('w')}><w:r><w:delText>ging</w:delText></w:r></w:del>",
        f"<w:ins {nsdecls('w')}><w:r><w:t>kam.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change))
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "Er fror."
    assert read_docx(saved(document), "a.docx") == "Sturm\n\nDer Küster kam.\n\nEr fror."


def test_a_damaged_word_file():
    with pytest.raises(InputError, match=r"a\.docx: not a readable Word document"):
        read_docx(saved(docx.Document())[:5000], "a.docx")


def test_a_word_file_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(InputError, match="unpacks to more than 10,000 bytes"):
        read_docx(stream.getvalue(), "a.docx")
