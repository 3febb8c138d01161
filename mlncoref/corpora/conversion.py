"""Writing converted documents to one file, or to a folder with a file for each."""

import re
from collections.abc import Iterable
from pathlib import Path

from mlncoref.corpora.formats import registry
from mlncoref.document import Document
from mlncoref.errors import OutputError
from mlncoref.files import atomic_file

_UNFIT = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|\A\.')
_NAME_BYTES = 200


def to_file(documents: Iterable[Document], format_name: str, path: Path) -> None:
    with atomic_file(path) as stream:
        for piece in registry.write_all(documents, format_name):
            stream.write(piece.encode("utf-8", "replace"))


def to_folder(
    documents: Iterable[Document], format_name: str, folder: Path, inputs: Iterable[Path]
) -> None:
    """Each file is named after its document's key. None takes an input's place."""
    protected = [path.resolve() for path in inputs]
    taken: set[str] = set()
    for document in documents:
        stem = _UNFIT.sub("_", document.key).encode()[:_NAME_BYTES].decode("utf-8", "ignore") or "_"
        name, count = stem, 1
        while name.lower() in taken:
            count += 1
            name = f"{stem}-{count}"
        taken.add(name.lower())
        path = folder / (name + registry.WRITERS[format_name].suffix)
        refuse_input(path, protected)
        to_file([document], format_name, path)


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.is_file() and any(path.resolve().is_relative_to(given.resolve()) for given in inputs):
        raise OutputError(f"{path}: is among the inputs. Choose another place for -o.")
