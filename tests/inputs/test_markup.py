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


@pytest.mark.parametrize(
    "hidden",
    [
        '<span style="color:red; DISPLAY : None !important">Hund</span>',
        '<span style="visibility:hidden">Hund</span>',
        '<span class="a weg">Hund</span><span id="x"><b>Hund</b></span>',
        '<span role="navigation">Hund</span><dialog>Hund</dialog>',
        '<sup class="reference"><a href="#n">[12]</a></sup><sup>3, 4</sup><a href="#fn1">5</a>',
    ],
)
def test_what_a_browser_hides_and_footnote_marks(hidden):
    css = ".weg, p #x b {display:none} .weg.da {display:inline} @media print {p {display:none}}"
    page = f'<style>{css}</style><p>Er{hidden} <i class="weg da">maß</i> 3 m<sup>2</sup>.'
    assert read_html(page.encode(), "a") == "Er maß 3 m2."


def test_a_menu_that_is_never_closed_hides_only_itself():
    page = b"<h1>Sturm</h1><nav><ul><li>Start</ul><div><p>Er kam.</p></div>"
    assert read_html(page, "a") == "Sturm\n\nEr kam."


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Der Gast<pb/>kam.</p>", "Der Gast kam."),
        ("<p>Die Wir-<pb/><fw>7</fw><cb/>tin</p>", "Die Wir-\ntin"),
        ('<p>Er<hi rend="sup">1)</hi> kam.</p>', "Er kam."),
    ],
)
def test_breaks_and_marks_in_tei(body, expected):
    assert read_tei(tei(body).encode(), "a.xml") == expected


def test_who_speaks_in_tei():
    people = '<listPerson><person xml:id="i"><persName>Ida Roth</persName></person></listPerson>'
    play = (
        '<sp who="#i"><speaker>IDA.</speaker><p>Ich <stage>leise</stage> gehe.</p></sp>'
        '<sp><speaker>Tom:</speaker><l>Ich nicht.</l></sp><sp who="#i #x"><p>Wir!</p></sp>'
    )
    text, turns = tei_reader.read_tei(
        tei(play).replace("<title>", f"{people}<title>").encode(), "a"
    )
    assert text == "IDA.\n\nIch leise gehe.\n\nTom:\n\nIch nicht.\n\nWir!"
    assert [(text[start:end].strip(), who) for start, end, who in turns] == [
        ("Ich", "Ida Roth"),
        ("gehe.", "Ida Roth"),
        ("Ich nicht.", "Tom"),
        ("Wir!", "Ida Roth, x"),
    ]


def test_word_with_hidden_text_breaks_marks_and_a_deleted_end_of_paragraph():
    document = docx.Document()
    document.styles.add_style("Notiz", 2).font.hidden = True
    first = document.add_paragraph("Der Gast")
    first.add_run("1").font.superscript = True
    first.add_run(" Hund").font.hidden = True
    first.add_run(" Hund", "Notiz")
    first.add_run(" rief ", "Notiz").font.hidden = False
    first._p.insert(0, parse_xml(f"<w:pPr {nsdecls('w')}><w:rPr><w:del/></w:rPr></w:pPr>"))
    second = document.add_paragraph("die Wirtin")
    second.add_run().add_break(docx.enum.text.WD_BREAK.PAGE)
    second.add_run("Sie kam.")
    assert read_docx(saved(document), "a.docx") == "Der Gast rief die Wirtin\nSie kam."


def test_a_word_file_of_too_many_elements_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_NODES", 1000)
    monkeypatch.setattr(docx, "Document", lambda _: pytest.fail("parsed"))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:p/>" * 1001)
    with pytest.raises(InputError, match="more than 1,000 XML elements and attributes"):
        read_docx(stream.getvalue(), "a.docx")
