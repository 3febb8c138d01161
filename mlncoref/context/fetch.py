"""The encoder's files: fetched from the Hub or taken from a folder, converted once, and cached."""

import hashlib
import importlib
import json
import logging
import shutil
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlncoref import progress
from mlncoref.errors import PipelineError
from mlncoref.files import cache_folder, fill_once

REPOSITORY = "deepset/gbert-base"
REVISION = "d50cb1df9660ff2de1af8a5362d322b3d5a1a28a"
WEIGHTS, VOCABULARY, GRAPH = "model.safetensors", "vocab.txt", "encoder.onnx"
CHECKSUMS = {
    VOCABULARY: "bf186f7fb9cb667d811c08b45ce64d1e8e262277bb053f05d1aef3e9f13039a3",
    WEIGHTS: "1c3d31aa6461261d8714a4ba57033437dba5afce502be1faaa068368132461fe",
}
_FROZEN = "1"  # the version of the frozen graph
_SIZES = "sizes.json"


Build = Callable[[Path, Path], None]
"""Writes a graph, given the path of the Hub's weights and that of the graph."""


def _frozen(weights: Path, target: Path) -> None:
    from mlncoref.context.graph import build

    build(weights, target)


def converted(source: str | None = None, name: str = _FROZEN, build: Build = _frozen) -> Path:
    """The folder with a converted encoder. `source` is a copy of the Hub's repository."""
    if source is not None:
        for file in CHECKSUMS:
            if not Path(source, file).expanduser().is_file():
                raise PipelineError(
                    f"{source}: has no {file}. Name a folder with a copy of {REPOSITORY}."
                )
    target = cache_folder("encoders") / f"gbert-base-{REVISION[:8]}-{name}"
    try:
        fill_once(target, _is_whole, partial(_convert, source, build))
    except OSError as error:
        raise PipelineError(
            f"{target.parent}: cannot store the encoder ({error.strerror or error}). "
            "Set MLNCOREF_CACHE to a folder with room, or use the model de-fast."
        ) from error
    return target


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError, AttributeError):
        return False


def _convert(source: str | None, build: Build, draft: Path) -> Path:
    files = {name: checked(name, source) for name in CHECKSUMS}
    progress.say("Converting the encoder. This is done once.")
    build(files[WEIGHTS], draft / GRAPH)
    shutil.copyfile(files[VOCABULARY], draft / VOCABULARY)
    sizes = {path.name: path.stat().st_size for path in draft.iterdir()}
    (draft / _SIZES).write_text(json.dumps(sizes))
    return draft


def checked(name: str, source: str | None) -> Path:
    path = download(name) if source is None else Path(source, name).expanduser()
    with path.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != CHECKSUMS[name]:
            raise PipelineError(
                f"{path}: damaged, or not the file of {REPOSITORY} at revision {REVISION[:8]}, "
                "which the model's weights are made for. Delete it and fetch it again."
            )
    return path


def download(name: str) -> Path:
    """One file of the pinned revision, from the Hub's own cache if it is there."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    utils = importlib.import_module("huggingface_hub.utils")  # its exports are not typed

    if name == WEIGHTS and not try_to_load_from_cache(REPOSITORY, name, revision=REVISION):
        progress.say(f"Fetching the encoder {REPOSITORY} (442 MB). This is done once.")
    logger = logging.getLogger("huggingface_hub")
    level, silence = logger.level, not (progress.is_shown() or utils.are_progress_bars_disabled())
    logger.setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if silence:
            utils.disable_progress_bars()
        try:
            return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
        except Exception as error:  # of the network, the Hub or the disk, from several libraries
            raise PipelineError(
                f"The encoder {REPOSITORY} cannot be fetched from the Hugging Face Hub "
                f"({type(error).__name__}). Use --model de-fast, which needs none, or name a "
                "folder with a copy of it by --encoder."
            ) from error
        finally:
            logger.setLevel(level)
            if silence:
                utils.enable_progress_bars()
