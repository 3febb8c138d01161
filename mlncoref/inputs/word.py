"""The running text of a Word document, with a blank line between paragraphs."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from mlncoref.errors import InputError
from mlncoref.inputs import limits

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNREAD = frozenset({f"{_W}del", f"{_W}moveFrom", _FALLBACK})


def is_docx(data: bytes) -> bool:
    """Whether these bytes are a ZIP archive with a Word document in it."""
    return data.startswith(b"PK\x03\x04") and b"word/document" in data


def read_docx(data: bytes, name: str) -> str:
    """The body with its tables and text boxes, and with tracked changes accepted."""
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= limits.MAX_BYTES:
            body = docx.Document(io.BytesIO(data)).element.body
            return "\n\n".join(filter(str.strip, _paragraphs(body)))
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have their own kinds
        raise InputError(
            f"{name}: not a readable Word document ({type(error).__name__}). "
            "Open it in Word and save it again as .docx, without a password."
        ) from error
    raise InputError(
        f"{name}: unpacks to more than {limits.MAX_BYTES:,} bytes, which is the limit for one "
        "document. Save its text as .txt."
    )


def _paragraphs(body: Any) -> Iterator[str]:
    for paragraph in body.iter(f"{_W}p"):
        if not any(outer.tag in _UNREAD for outer in paragraph.iterancestors()):
            yield "".join(_runs(paragraph))


def _runs(element: Any) -> Iterator[str]:
    """`Paragraph.text` would miss the runs inside insertions, fields and content controls."""
    for child in element:
        if child.tag == f"{_W}r":
            yield child.text
        elif child.tag not in _UNREAD and child.tag != f"{_W}p":
            yield from _runs(child)
