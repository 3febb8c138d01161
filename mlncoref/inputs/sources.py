"""From the arguments of a command to the files that they name, in a fixed order."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from mlncoref import progress

STDIN = "-"
STATE_FILE = ".mlncoref-state"  # marks a folder of outputs
_LITTER = frozenset({"thumbs.db", "desktop.ini", "__macosx"})

Identity = tuple[int, int]


class Source(NamedTuple):
    """One input file."""

    path: str  # as the user would write it, or STDIN
    relative: str  # its place in a mirrored tree, with forward slashes
    problem: str = ""  # why it cannot be read, where the walk has found that out

    @property
    def name(self) -> str:
        """What messages call it."""
        return "stdin" if self.path == STDIN else self.path

    @property
    def suffix(self) -> str:
        """The ending of its name in lower case, not counting .gz."""
        return Path(self.relative.lower().removesuffix(".gz")).suffix


def identity(path: str | Path | int) -> Identity | None:
    """What is the same for every name, link and descriptor of one file. None if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino


def find(arguments: Sequence[str], leave_out: Path | None = None) -> list[Source]:
    """The files named and those in the folders named, each path once.

    `leave_out` is an earlier output, which a folder may hold but which is no input.
    """
    absolute = {os.path.abspath(a) if a != STDIN else a: a for a in arguments}  # noqa: PTH100
    names = {full: Path(full).name if full != STDIN else "stdin" for full in absolute}
    if len(set(names.values())) < len(names):
        files = [full for full in absolute if full != STDIN]
        names |= zip(files, below_common_folder([Path(full) for full in files]), strict=True)
    skipped = identity(leave_out) if leave_out else None
    found: dict[str, Source] = {}
    for full, argument in absolute.items():
        if argument != STDIN and os.path.isdir(argument):  # noqa: PTH112 (Path's can raise)
            prefix = f"{names[full]}/" if len(absolute) > 1 and names[full] else ""
            for source in _walk(argument, prefix, skipped):
                found.setdefault(os.path.abspath(source.path), source)  # noqa: PTH100
        else:
            found.setdefault(full, Source(argument, names[full]))
    return list(found.values())


def below_common_folder(paths: Sequence[PurePath]) -> list[str]:
    """Each absolute path from the deepest folder that holds all. Across drives, from the drive."""
    common = set.intersection(*(set(path.parents) for path in paths))
    depth = len(common)
    return [
        "/".join(
            filter(None, (re.sub(r"\W+", "", path.drive) * (not depth), *path.parts[depth or 1 :]))
        )
        for path in paths
    ]


def _walk(root: str, prefix: str, skipped: Identity | None) -> Iterator[Source]:
    """Depth first and by name. Links are followed, except back into a folder above."""
    pending: list[tuple[str, str, tuple[Identity, ...]]] = [(root, prefix, ())]
    while pending:
        path, relative, above = pending.pop()
        try:
            status = Path(path).stat()
            here = status.st_dev, status.st_ino
            if above and (here == skipped or here in above):
                continue
            if above and stat.S_ISDIR(status.st_mode) and Path(path, STATE_FILE).exists():
                progress.say(f"Passing over {path}, the output of an earlier run.")
            elif stat.S_ISDIR(status.st_mode):
                inner = f"{relative}/" if above else relative
                children = sorted(Path(path).iterdir(), key=lambda child: child.name, reverse=True)
                pending += [
                    (str(child), inner + child.name, (*above, here))
                    for child in children
                    if not _is_litter(child.name)
                ]
            elif stat.S_ISREG(status.st_mode):
                yield Source(path, relative)
            else:
                yield Source(path, relative, "is a pipe or a device. Name it as an input itself.")
        except OSError as error:
            problem = f"cannot be read ({error.strerror}). Check the path and its permissions."
            yield Source(path, relative.rstrip("/") or "input", problem)


def _is_litter(name: str) -> bool:
    """Hidden files, and what editors and file managers leave behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
