import codecs
import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlncoref.errors import InputError
from mlncoref.inputs import limits
from mlncoref.inputs.decoding import decode, read_text

TEXT = "Der Küster grüßte höflich.\r\nEr fror.\r"


@pytest.mark.parametrize(
    "encoding",
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 latin-1 cp850 mac-roman".split(),  # noqa: SIM905
)
def test_each_encoding_is_found_and_can_be_written_back(encoding):
    data = TEXT.encode(encoding)
    decoded = decode(data, "a.txt")
    assert decoded.text == TEXT
    assert decoded.encode(TEXT) == data


def test_windows_punctuation():
    assert decode("„Grüß Gott“ – 5 €".encode("cp1252"), "a").text == "„Grüß Gott“ – 5 €"


def test_only_a_leading_mark_is_dropped():
    assert decode("\ufeffa\ufeffb".encode(), "a").text == "a\ufeffb"


def test_a_named_encoding_overrides():
    assert decode("Łódź".encode("iso8859-2"), "a", "iso8859-2").text == "Łódź"
    assert decode(codecs.BOM_UTF8 + "ü".encode(), "a", "utf-8").text == "ü"
    with pytest.raises(InputError, match="a: byte 5 is not valid UTF-8"):
        decode(TEXT.encode("cp1252"), "a", "utf-8")


def test_mixed_encodings_are_refused_rather_than_garbled():
    with pytest.raises(InputError, match=r"a.txt, line 2: byte 10 is not valid UTF-8.*--encoding"):
        decode("Grüße\n".encode() + "Grüße".encode("cp1252"), "a.txt")


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\nDer Lotse", "a PDF file"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"{\\rtf1 Der Lotse}", "an RTF file"),
        (random.Random(1).randbytes(500), "a binary file"),
        (bytes(500), "a binary file"),
        (b"\x7fELF\x02\x01\x01" + bytes(9), "a binary file"),
    ],
    ids=["pdf", "png", "rtf", "noise", "zeros", "program"],
)
def test_binary_files_are_named(data, kind):
    with pytest.raises(InputError, match=f"a.txt: this is {kind}, not plain text"):
        decode(data, "a.txt")


def test_gzip_is_known_by_content_and_checked(tmp_path):
    path, packed = tmp_path / "a.txt", gzip.compress(TEXT.encode("utf-16"))
    path.write_bytes(packed)
    assert read_text(path).text == TEXT
    path.write_bytes(packed[:-12])
    with pytest.raises(InputError, match="gzip data is damaged or cut short"):
        read_text(path)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"Er kam. " * 2000))
    with pytest.raises(InputError, match="more than 10,000 bytes"):
        read_text(tmp_path / "a.gz")


@given(st.binary(max_size=60))
def test_what_is_decoded_gives_its_bytes_back(data):
    try:
        decoded = decode(data, "a")
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert decoded.encode(decoded.text) == data


@pytest.mark.parametrize("start", ["BMW ", "MZ: ", "\x1b[32m", "Er kam. " * 40_000], ids=len)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac-roman"])
def test_the_start_of_a_text_does_not_mislead(start, encoding):
    assert decode((start + TEXT).encode(encoding), "a").text == start + TEXT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    [
        '{"doc_key": "a", "sentences": [["Säge", "."]]}\n' * 9,
        '{"clusters": [[[0, 1], [4, 4]], [[12, 13], [17, 17]]], "heads": [1, 2, 2]}\n' * 9,
        f"„{TEXT}“",
    ],
)
def test_the_byte_order_without_a_mark(text, encoding):
    assert decode(text.encode(encoding), "a").text == text


def test_a_stray_zero_byte_does_not_make_utf_16():
    text = "Jörg Roth\nUrsel Müller\nDr. Björn Weiß\0\n"
    assert decode((text + "Anna\n" * 4).encode(), "a").text == text + "Anna\n" * 4
    with pytest.raises(InputError, match="a binary file"):  # more than one character in fifty
        decode(text.encode(), "a")
