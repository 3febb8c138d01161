"""The lines of a knowledge file, packed or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from mlncoref.errors import InputError


def read_lines(path: Path) -> Iterator[str]:
    """UTF-8, or UTF-16 with its mark as spreadsheets write it; gzip is told by its content."""
    count = 0
    try:
        with path.open("rb") as file:
            raw = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            wide = raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
            with io.TextIOWrapper(raw, "utf-16" if wide else "utf-8-sig") as text:
                while lines := text.readlines(1 << 20):
                    count += len(lines)
                    yield from lines
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError) and not count:
            near = error.object[max(error.start - 20, 0) : error.start + 10]
            place = f" near {near.decode('utf-8', 'replace')!r}"
        else:
            place = f" after line {count}"
        raise InputError(f"{path}: not UTF-8{place}. Save the file as UTF-8 text.") from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({reason}). Check the file.") from error
