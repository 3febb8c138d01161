"""The ZIP archives of office programs, whose few bytes can unpack to gigabytes of XML."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from mlncoref.errors import InputError, MlncorefError
from mlncoref.inputs import limits

_SHEETS = "xl/worksheets/"  # these are streamed, so they may be larger


@contextmanager
def opened(file: IO[bytes], name: str, kind: str, ending: str) -> Iterator[zipfile.ZipFile]:
    """The archive, if it is within the limits. Whatever fails in the block is put down to it."""
    try:
        with zipfile.ZipFile(file) as archive:
            _check(archive, name, "CSV" if ending == ".xlsx" else ".txt")
            yield archive
    except (MlncorefError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, lxml and each reader have their own kinds
        raise InputError(
            f"{name}: not a readable {kind} ({type(error).__name__}). "
            f"Open it and save it again as {ending}, without a password."
        ) from error


def ending_of(file: IO[bytes]) -> str | None:
    """What an archive's content says that it is. None if it is damaged."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.namelist()
            with archive.open("mimetype") if "mimetype" in members else io.BytesIO() as kind:
                if b"opendocument.text" in kind.read(100):
                    return ".odt"
    except Exception:  # as in `opened`, which will word it
        return None
    signs = {"word/document": ".docx", "xl/workbook.xml": ".xlsx"}
    return next((signs[s] for s in signs for member in members if member.startswith(s)), ".zip")


def blocks(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as stream:
        while block := stream.read(1 << 20):
            yield block


def _check(archive: zipfile.ZipFile, name: str, remedy: str) -> None:
    def within(count: int, limit: int, unit: str) -> None:
        if count > limit:
            raise InputError(
                f"{name}: unpacks to more than {limit:,} {unit}, which is the limit. "
                f"Split it, or save it as {remedy}."
            )

    members = archive.infolist()
    sheets = {m for m in members if m.filename.startswith(_SHEETS) and remedy == "CSV"}
    within(sum(m.file_size for m in members if m not in sheets), limits.MAX_BYTES, "bytes")
    within(sum(m.file_size for m in sheets), limits.MAX_TABLE, "bytes")
    kept = rows = 0
    for member in members:
        nodes = 0
        for number, block in enumerate(blocks(archive, member)):
            if not number and not block.lstrip(b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"<"):
                break  # a picture
            if member in sheets and (begun := block.count(b"<row") + block.count(b":row ")):
                rows, nodes = rows + begun, 0
            nodes += block.count(b"<") - block.count(b"</") + block.count(b"=")
            within(kept + nodes, limits.MAX_NODES, "XML elements and attributes")
            within(rows, limits.MAX_ROWS, "rows")
        kept += 0 if member in sheets else nodes
