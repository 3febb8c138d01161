"""The lines of a knowledge file, packed or not."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mlncoref.errors import InputError
from mlncoref.inputs import decoding


def read_lines(path: Path) -> Iterator[str]:
    """Unicode is streamed, whatever its size. An older encoding is guessed from the whole file."""
    count = 0
    with decoding.reading(str(path)), path.open("rb") as file:
        stream = decoding.unpacked(file)
        encoding, mark = decoding.unicode_form(stream.peek(4096))
        stream.read(len(mark))
        text = io.TextIOWrapper(stream, encoding or "utf-8")
        try:
            while lines := text.readlines(1 << 20):
                count += len(lines)
                yield from lines
            return
        except UnicodeError:
            if not path.is_file():
                raise InputError(f"{path}: not UTF-8. Convert it to UTF-8 first.") from None
    try:
        whole = decoding.read_text(path).text
    except InputError as error:  # no option names a knowledge file's encoding
        raise InputError(str(error).replace(", or name it with --encoding", "")) from None
    yield from islice(io.StringIO(whole, newline=None), count, None)
