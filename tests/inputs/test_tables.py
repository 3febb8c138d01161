import gzip

import pytest

from mlncoref.errors import InputError
from mlncoref.inputs.decoding import read_lines
from mlncoref.inputs.tables import read_table

ROWS = [["Säge", "IsA", "Werkzeug"], ["Öl", "UsedFor", "kühlen; ölen, pflegen"]]


@pytest.mark.parametrize(
    "text",
    [
        "Säge\tIsA\tWerkzeug\nÖl\tUsedFor\tkühlen; ölen, pflegen",
        'Säge,IsA,Werkzeug\r\nÖl,UsedFor,"kühlen; ölen, pflegen"\r\n',
        'sep=;\nSäge;IsA;Werkzeug\nÖl;UsedFor;"kühlen; ölen, pflegen"\n',
        'Mein Wissen;;;;\r;;;;\r;Säge; IsA ;Werkzeug;\r\r;Öl;UsedFor;"kühlen; ölen, pflegen";\r',
        "Wissen, neu\n\n# nein\nSäge | IsA | Werkzeug\nÖl | UsedFor | kühlen; ölen, pflegen\n",
        'Säge, IsA, Werkzeug\nÖl, UsedFor, "kühlen; ölen, pflegen"\n',
    ],
    ids=["tabs", "quoted", "sep", "padded", "title", "spaces"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert [row.cells for row in read_table(tmp_path / "a", width=3, comment="#")] == ROWS


def test_a_header_ends_the_title_and_a_stray_quotation_mark_swallows_no_row(tmp_path):
    (tmp_path / "a").write_text('Stand;Mai\nID;Text\n1;"Komm\n2;"Er\nkam"\n3;"Ja", rief er\n')
    assert list(read_table(tmp_path / "a", header={"id"})) == [
        (2, ["ID", "Text"]),
        (3, ["1", '"Komm']),
        (4, ["2", "Er\nkam"]),
        (6, ["3", '"Ja", rief er']),
    ]


def test_lines_stream_and_a_late_umlaut_settles_the_encoding(tmp_path):
    plain = "Er kam und ging.\n" * 70_000
    (tmp_path / "a").write_bytes(gzip.compress(f"{plain}Der Küster grüßte.".encode("cp850")))
    assert list(read_lines(tmp_path / "a"))[69_999:] == ["Er kam und ging.\n", "Der Küster grüßte."]
    (tmp_path / "a").write_bytes(f"ü\n{plain}".encode() + "Küster".encode("cp1252"))
    with pytest.raises(InputError, match="line 70002: a byte is not valid UTF-8"):
        list(read_lines(tmp_path / "a"))
