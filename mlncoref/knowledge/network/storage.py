"""A network is a folder of three files. This module writes and reads it."""

import gzip
import json
import shutil
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import NamedTuple

from mlncoref.errors import ModelError, OutputError
from mlncoref.files import atomic_folder
from mlncoref.knowledge.network.settings import ENCODERS, Settings
from mlncoref.knowledge.triplets.store import Triplet
from mlncoref.version import __version__

FORMAT = 1
KIND = "mlncoref knowledge network"
MANIFEST, WEIGHTS, TRIPLETS = "network.json", "weights.safetensors", "triplets.json.gz"
RESTORE = "Copy the network again, or train it anew."


class Content(NamedTuple):
    settings: Settings
    threshold: float
    weights: bytes  # in the safetensors format
    triplets: list[Triplet]


def check_target(folder: Path) -> None:
    """Refuse a place where saving would destroy anything but an earlier network."""
    try:
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
        if KIND.encode() in (folder / MANIFEST).read_bytes():
            return
    except OSError:
        pass
    raise OutputError(f"{folder} exists and is not a network. Choose a new or empty folder.")


def save(content: Content, folder: Path) -> None:
    """Other files in an earlier network's folder are kept."""
    check_target(folder)
    manifest = {
        "kind": KIND,
        "format": FORMAT,
        "written_by": f"mlncoref {__version__}",
        "threshold": content.threshold,
        "settings": asdict(content.settings),
    }
    with atomic_folder(folder) as draft:
        if folder.is_dir():
            shutil.copytree(folder, draft, symlinks=True, dirs_exist_ok=True)
        for name, data in {
            MANIFEST: json.dumps(manifest, indent=2).encode() + b"\n",
            WEIGHTS: content.weights,
            TRIPLETS: gzip.compress(json.dumps(content.triplets).encode(), 3, mtime=0),
        }.items():
            (draft / name).unlink(missing_ok=True)
            (draft / name).write_bytes(data)


def load(folder: Path) -> Content:
    path = folder / MANIFEST
    try:
        if not path.is_file():
            raise ModelError(
                f"{folder}: not a network. Name a folder that `mlncoref knowledge train` wrote."
            )
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"{path}: the network is in format {manifest['format']}, and this release reads "
                f"up to {FORMAT}. Upgrade mlncoref."
            )
        given = {**manifest["settings"], "without": tuple(manifest["settings"]["without"])}
        settings, threshold = Settings(**given), float(manifest["threshold"])
        wrong = any(type(given[f.name]) is not type(f.default) for f in fields(Settings))
        if wrong or settings.language not in ENCODERS:
            raise ValueError("a setting of the wrong kind")
        path = folder / WEIGHTS
        weights = path.read_bytes()
        path = folder / TRIPLETS
        rows = json.loads(gzip.decompress(path.read_bytes()))
        return Content(settings, threshold, weights, [Triplet(*map(str, row)) for row in rows])
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path}: missing or damaged. {RESTORE}") from error
