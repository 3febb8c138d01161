"""The names of outputs: one for each input, and no two alike, even where case does not count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|\ud800-\udfff]|^[. ]|[. ]$')
_ENDING = re.compile(r"(?<=[^/])(?:\.(?!gz$)[A-Za-z][A-Za-z0-9_]{0,15})?(?:\.gz)?$", re.IGNORECASE)
_LONGEST_KEY = 150  # bytes: most file systems allow 255


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Names:
    """The names that are taken in one tree."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(map(_folded, reserved))
        self._numbers: dict[str, int] = {}  # the last one given, for each name wanted again

    def __contains__(self, name: str) -> bool:
        return _folded(name) in self._taken

    def take(self, stem: str, suffix: str) -> str:
        """`stem` with `suffix`, and with a number between them if that is taken."""
        name = wanted = stem + suffix
        while name in self:
            self._numbers[wanted] = self._numbers.get(wanted, 1) + 1
            name = f"{stem}-{self._numbers[wanted]}{suffix}"
        self._taken.add(_folded(name))
        return name


def stem(relative: str) -> str:
    """A path without its ending: brief.txt and brief.txt.gz both give brief."""
    return _ENDING.sub("", relative, count=1)


def mirror(
    relatives: Sequence[str], suffix: str, reserved: Iterable[str]
) -> tuple[list[str], Names]:
    """An output for each input. Inputs that would share one keep their own ending in it."""
    folders = {str(parent) for path in relatives for parent in PurePosixPath(path).parents}
    names = Names([*folders, *reserved])
    stems = Counter(_folded(stem(path)) for path in relatives)
    plain = {
        number: names.take(stem(path), suffix)
        for number, path in enumerate(relatives)
        if stems[_folded(stem(path))] == 1 and stem(path) + suffix not in names
    }
    return [plain.get(n) or names.take(path, suffix) for n, path in enumerate(relatives)], names


def file_stem(doc_key: str) -> str:
    """A document's key as a file name that stays in its folder, on any system."""
    short = doc_key.encode("utf-8", "replace")[:_LONGEST_KEY].decode("utf-8", "ignore")
    return _UNSAFE.sub("_", short) or "_"
