"""A model is a folder of three text files, and perhaps tuned layers of the encoder."""

import hashlib
import json
import os
import re
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mlncoref.errors import FormulaError, InputError, ModelError, OutputError
from mlncoref.files import atomic_file, atomic_folder
from mlncoref.formulas.own import known
from mlncoref.inputs.decoding import decode
from mlncoref.mln.language.templates import parse_formulas
from mlncoref.mln.network import Network
from mlncoref.models.table import read_table, write_table
from mlncoref.version import __version__

FORMAT = 2  # the newest. A model that needs nothing of it is written in format 1.
KIND = "mlncoref model"
SHIPPED = ("de", "de-fast")
FILES = MANIFEST, FORMULAS, WEIGHTS = "model.json", "formulas.mln", "weights.tsv"
ADAPTER, STATISTICS = "encoder.safetensors", "statistics.npz"
_BINARY = {"adapter": ADAPTER, "statistics": STATISTICS}  # fields that are files, if not None

_FIELDS = {"name": str, "corpora": list, "parser": str, "annotation": str, "settings": dict}
_RESTORE = "Copy the model again, or train it anew."


@dataclass(frozen=True)
class Model:
    """A network, and the record of how it was trained."""

    name: str
    network: Network
    corpora: tuple[dict[str, Any], ...] = ()
    parser: str = ""
    annotation: str = "spacy"
    settings: dict[str, Any] = field(default_factory=dict)
    adapter: bytes | None = field(default=None, repr=False)  # the tuned part of the encoder
    statistics: bytes | None = field(default=None, repr=False)  # never changes a result

    @property
    def record(self) -> dict[str, Any]:
        """Everything but the network and the binary files."""
        return {name: getattr(self, name) for name in _FIELDS}

    @cached_property
    def digest(self) -> str:
        """Twelve hex digits that change with the formulas, weights, settings or adapter."""
        record = json.dumps([self.parser, self.annotation, self.settings], sort_keys=True)
        if own := known.record(self.network.formulas):
            record += json.dumps(own, sort_keys=True)
        if self.adapter is not None:
            record += _checksum(self.adapter)
        return _checksum(self.network.formulas.text + write_table(self.network) + record)[:12]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # a file's name may hold stray bytes


def _checksum(content: str | bytes) -> str:
    return hashlib.sha256(_encoded(content) if isinstance(content, str) else content).hexdigest()


def check_target(folder: Path | str) -> None:
    """Refuse a place where saving a model would destroy anything but an earlier model."""
    folder = Path(folder)
    try:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
        is_model = KIND in _read(folder / MANIFEST)
    except (OSError, ModelError):
        is_model = False
    if not is_model:
        raise OutputError(f"{folder} exists and is not a model. Choose a new or empty folder.")


def save_model(model: Model, folder: Path | str) -> None:
    """Write the model at one stroke. Other files in an earlier model's folder are kept."""
    folder = Path(folder)
    check_target(folder)
    files = {
        FORMULAS: _encoded(model.network.formulas.text),
        WEIGHTS: _encoded(write_table(model.network)),
    }
    binary = {name: file for name, file in _BINARY.items() if getattr(model, name) is not None}
    files |= {file: getattr(model, name) for name, file in binary.items()}
    is_counted = any(
        w.chosen is not None for t in model.network.tables.values() for w in t.values()
    )
    own = known.record(model.network.formulas)
    manifest = {
        "kind": KIND,
        "format": FORMAT if binary or own or is_counted or model.network.formulas.general else 1,
        "written_by": f"mlncoref {__version__}",
        **model.record,
        "weights": model.network.size,
        **binary,
        "checksums": {name: _checksum(content) for name, content in files.items()},
        **own,
    }
    files[MANIFEST] = _encoded(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
    with atomic_folder(folder) as draft:
        if folder.is_dir():
            shutil.copytree(
                folder,
                draft,
                symlinks=True,
                ignore=lambda parent, _: (
                    [*files, *_BINARY.values()] if Path(parent) == folder else []
                ),
                dirs_exist_ok=True,
            )
        for name, content in files.items():
            _write(draft / name, content)


def _write(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


def default_model() -> str:
    """The name of the most accurate model in this installation."""
    return next((name for name in SHIPPED if Path(__file__).with_name(name).is_dir()), SHIPPED[0])


def find_model(name_or_path: str | os.PathLike[str]) -> Path:
    """The folder of a model. A shipped name wins over a folder of that name: write `./de`."""
    if isinstance(name_or_path, str) and name_or_path in SHIPPED:
        folder = Path(__file__).with_name(name_or_path)
        if not (folder / MANIFEST).is_file():
            raise ModelError(
                f"The model {name_or_path} is missing from this installation. Reinstall mlncoref."
            )
        return folder
    folder = Path(name_or_path)
    if os.path.isfile(folder) and folder.name in FILES:  # noqa: PTH113
        return folder.parent
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        trained = Path("models", folder.name)
        hint = f" (such as {trained})" if os.path.isfile(trained / MANIFEST) else ""  # noqa: PTH113
        raise ModelError(
            f"{folder}: there is no such model. Name a folder that `mlncoref train` wrote{hint}, "
            f"or one of: {', '.join(SHIPPED)}."
        )
    return folder


def load_model(name_or_path: str | os.PathLike[str], predicates: known.Code | None = ()) -> Model:
    """A shipped model by its name, or the model in a folder. Its own predicates are not run yet."""
    folder = find_model(name_or_path)
    manifest = _manifest(folder / MANIFEST)
    texts = {name: _read(folder / name) for name in (FORMULAS, WEIGHTS)}
    checksums = manifest.get("checksums", {})
    _verify(folder / FORMULAS, texts[FORMULAS], checksums)
    try:
        declared = known.restored(manifest, predicates)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ModelError(
            f'{folder / MANIFEST}: "predicates" or "words" is garbled. {_RESTORE}'
        ) from None
    try:
        formulas = parse_formulas(
            [(str(folder / FORMULAS), texts[FORMULAS])], declared, stored=True
        )
    except FormulaError as error:
        if FORMULAS not in checksums:  # it was edited on purpose
            raise ModelError(str(error)) from error
        raise ModelError(
            f"{error} The file is intact, so the model needs the mlncoref that trained it: "
            "upgrade, or import the module that defines its predicates."
        ) from error
    network = read_table(texts[WEIGHTS], formulas, str(folder / WEIGHTS), _RESTORE)
    if checksums and network.size < manifest.get("weights", 0):
        raise ModelError(
            f"{folder / WEIGHTS}: the file ends after {network.size} of {manifest['weights']} "
            f"weights. {_RESTORE}"
        )
    if checksums.get(WEIGHTS) != _checksum(texts[WEIGHTS]):  # a spreadsheet may have saved it again
        _verify(folder / WEIGHTS, write_table(network), checksums)
    record = {name: manifest[name] for name in _FIELDS}
    record["corpora"] = tuple(record["corpora"])
    for name, file in _BINARY.items():
        if manifest.get(name):
            record[name] = _bytes(folder / file)
            _verify(folder / file, record[name], checksums)
    return Model(network=network, **record)


def _verify(path: Path, content: str | bytes, checksums: dict[str, Any]) -> None:
    if path.name in checksums and checksums[path.name] != _checksum(content):
        raise ModelError(
            f"{path}: the file has changed since the model was written. If you edited it on "
            f'purpose, remove "checksums" from {MANIFEST}. If not: {_RESTORE}'
        )


def _bytes(path: Path) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113
        raise ModelError(
            f"{path} is missing, so {path.parent} is not a whole model. Name a folder that "
            "`mlncoref train` wrote."
        )
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(
            f"{path}: cannot be read ({error.strerror}). Check the file and its permissions."
        ) from error


def _read(path: Path) -> str:
    """The text as it was written, even if an editor has changed its encoding or its line ends."""
    try:
        text = decode(_bytes(path), str(path)).text
    except InputError:
        raise ModelError(f"{path}: this is not readable text. {_RESTORE}") from None
    return re.sub(r"\r\n?", "\n", text).rstrip("\n") + "\n"


def _manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(_read(path))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise ModelError(f"{path}, line {line}: the JSON is broken. {_RESTORE}") from None
    if not isinstance(manifest, dict) or manifest.get("kind") != KIND:
        raise ModelError(
            f"{path}: this is not a model of mlncoref. Name a folder that `mlncoref train` wrote."
        )
    version = manifest.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise ModelError(
            f"{path}: the model is in format {version}, and this release reads up to {FORMAT}. "
            "Upgrade mlncoref."
        )
    given = {"weights": 0, "checksums": {}, **manifest}
    for name, kind in {"format": int, "weights": int, "checksums": dict, **_FIELDS}.items():
        value = given.get(name)
        if not isinstance(value, kind) or (
            isinstance(value, list) and not all(isinstance(each, dict) for each in value)
        ):
            raise ModelError(f'{path}: "{name}" is missing or of the wrong kind. {_RESTORE}')
    return manifest
