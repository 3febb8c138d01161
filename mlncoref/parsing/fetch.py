"""Finding a spaCy pipeline, and fetching it from conda-forge on first use."""

import hashlib
import importlib.util
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mlncoref import progress
from mlncoref.errors import PipelineError
from mlncoref.files import cache_folder, fill_once

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT = "de_core_news_md"
VERSION = "3.8.0"
BUILD = "pyhd8ed1ab_0"
STALL_SECONDS = 20.0
_MEGABYTE = 1_000_000


class Archive(NamedTuple):
    """A conda package. The checksum is pinned, so a mirror need not be trusted."""

    megabytes: int
    sha256: str


ARCHIVES = {
    "de_core_news_sm": Archive(
        14, "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc"
    ),
    "de_core_news_md": Archive(
        38, "c893399593b3beefb3feef6366c1f82a35cbaa3376f3045f6563d5039f91b1fc"
    ),
    "de_core_news_lg": Archive(
        436, "3a67a0949fa35eafdb0d73611ed07d19034ded5e0cc4aae29c2a95e30b36bed2"
    ),
    "en_core_web_sm": Archive(
        12, "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
    ),
    "en_core_web_md": Archive(
        30, "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
    ),
}


def load_pipeline(name: str = DEFAULT, **spacy_load_arguments: Any) -> "Language":
    """The pipeline that `find_pipeline` finds, loaded."""
    folder = find_pipeline(name)
    import spacy

    try:
        return spacy.load(folder, **spacy_load_arguments)
    except Exception as error:  # damaged files surface as the errors of many libraries
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        remedy = (
            "Delete that folder to have it fetched again."
            if folder == _cached(name)
            else "Install it again, for this version of spaCy."
        )
        raise PipelineError(
            f"{folder}: the spaCy pipeline cannot be loaded ({cause}). {remedy}"
        ) from error


def find_pipeline(name: str = DEFAULT) -> Path:
    """The folder of a pipeline: `name` itself, an installed package, the cache, or a download."""
    found = _pipeline_in(Path(name).expanduser()) or _installed(name)
    if found:
        return found
    if name not in ARCHIVES:
        raise PipelineError(
            f"{name}: neither a spaCy pipeline's folder nor an installed pipeline. "
            f"These are fetched on first use: {', '.join(ARCHIVES)}."
        )
    try:
        fill_once(_cached(name), _is_pipeline, partial(_fetch, name))
    except OSError as error:
        raise PipelineError(
            f"{_cached(name).parent}: cannot store the spaCy pipeline {name} "
            f"({error.strerror or error}). Set MLNCOREF_CACHE to a folder with room."
        ) from error
    return _cached(name)


def fingerprint(name: str) -> str:
    """Changes with a pipeline's files if `name` is a folder. Otherwise it is the name."""
    if not (folder := _pipeline_in(Path(name).expanduser())):
        return name
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        with suppress(OSError), path.open("rb") as stream:  # loading will say what is unreadable
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _cached(name: str) -> Path:
    return cache_folder("pipelines") / f"{name}-{VERSION}"


def _is_pipeline(folder: Path) -> bool:
    try:
        return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()
    except OSError:
        return False


def _pipeline_in(folder: Path) -> Path | None:
    """The folder itself or, in a pipeline's Python package, the data folder inside it."""
    inside = sorted(folder.glob(f"{folder.name}-*")) if folder.name.isidentifier() else []
    return next(filter(_is_pipeline, [folder, *reversed(inside)]), None)


def _installed(name: str) -> Path | None:
    """Look without importing: a package of that name may be a placeholder with no pipeline."""
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    places = spec.submodule_search_locations or () if spec else ()
    return next(filter(None, (_pipeline_in(Path(place)) for place in places)), None)


def _fetch(name: str, draft: Path) -> Path:
    size = ARCHIVES[name].megabytes
    progress.say(f"Fetching the spaCy pipeline {name} ({size} MB, once) into {draft.parent}")
    archive = draft / f"spacy-model-{name}-{VERSION}-{BUILD}.conda"
    for _ in progress.track(_download(name, archive), name, size, "MB"):
        pass
    return _unpack(name, archive)


def _download(name: str, archive: Path) -> Iterator[None]:
    """Download, and yield once for each megabyte that arrives."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor, wait

    from rattler import Channel, Client
    from rattler.package_streaming import download_to_path

    channel = os.environ.get("MLNCOREF_CHANNEL") or "conda-forge"
    wanted = True

    def arrived() -> int:
        return archive.stat().st_size if archive.exists() else 0

    async def transfer() -> None:
        url = f"{Channel(channel).base_url.rstrip('/')}/noarch/{archive.name}"
        task = asyncio.ensure_future(download_to_path(Client(), url, archive))
        size, since = 0, time.monotonic()
        while wanted and not task.done():
            await asyncio.wait([task], timeout=0.1)
            if arrived() != size:
                size, since = arrived(), time.monotonic()
            elif time.monotonic() - since > STALL_SECONDS:
                raise TimeoutError(f"no answer for {STALL_SECONDS:g} seconds")
        if wanted:
            task.result()

    # A thread of its own, since the caller may be inside an event loop, as in a notebook.
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(asyncio.run, transfer())
        shown = 0
        try:
            while wait([done], timeout=0.1).not_done:
                while shown < arrived() // _MEGABYTE:
                    shown += 1
                    yield
        finally:
            wanted = False
    if error := done.exception():
        cause = " ".join(str(error).split())
        raise PipelineError(
            f"The spaCy pipeline {name} is not installed and could not be fetched from {channel} "
            f"({cause}). Connect to the internet and try again, or install it with "
            f"`python -m spacy download {name}`, or copy the folder {_cached(name)} "
            "from a machine that has it."
        ) from error


def _unpack(name: str, archive: Path) -> Path:
    from rattler.package_streaming import extract

    with archive.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    if digest != ARCHIVES[name].sha256:
        raise PipelineError(
            f"The download of the spaCy pipeline {name} has the wrong SHA-256 and was discarded. "
            f"Try again, or install it with `python -m spacy download {name}`."
        )
    extract(archive, archive.parent / "files")
    return archive.parent / "files" / "site-packages" / name / f"{name}-{VERSION}"
