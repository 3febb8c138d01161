"""Finding a corpus by its name, reading it and splitting it."""

import difflib
import os
import re
from pathlib import Path

from mlncoref import progress
from mlncoref.corpora import real, sources, splits
from mlncoref.corpora.catalogue import ALIASES, CORPORA, Corpus
from mlncoref.corpora.formats import registry
from mlncoref.corpora.formats.columns import Columns
from mlncoref.corpora.sources import Source
from mlncoref.document import Document
from mlncoref.errors import InputError, UsageError

SPLITS = ("train", "dev", "test", "all")
_HERE = Path(__file__).resolve().parent
_MODERN = _HERE.parents[1] / "data" / "modern"
_SAMPLES = _HERE / "sample.xml", _HERE.parents[1] / "examples" / "tuebadz-sample.xml"


def describe(name: str) -> Corpus:
    """What is known of a corpus without reading it. A path stands for the files there."""
    plain = re.sub(r"[\W_]", "", name.lower().replace("ü", "ue"))
    if (known := ALIASES.get(plain, plain)) in CORPORA and not name.startswith((".", "/")):
        return CORPORA[known]
    if os.path.exists(name):  # noqa: PTH110 (Path's can raise)
        return Corpus(Path(name).resolve().stem, name, registry.READ, evaluation_split="all")
    near = "".join(f" Did you mean {n}?" for n in difflib.get_close_matches(plain, CORPORA, 1))
    raise UsageError(f"There is no corpus {name!r}.{near} Choose from {', '.join(CORPORA)}.")


def locate(name: str, path: str | Path | None = None) -> Path:
    """The path given, or else the corpus's folder or archive under `MLNCOREF_DATA`."""
    corpus = describe(name)
    if path is None and corpus not in CORPORA.values():
        return Path(name)
    if path is not None:
        if os.path.exists(path):  # noqa: PTH110
            return Path(path)
        raise InputError(f"{path}: no such file or folder. {_how_to_get(corpus)}")
    if corpus.name == "sample":  # a wheel has the first, and a checkout the second
        return next(filter(Path.is_file, _SAMPLES), _SAMPLES[0])
    if not corpus.folders:
        raise UsageError(f"--corpus {name} reads {corpus.title}. Name them with --path.")
    root = os.environ.get("MLNCOREF_DATA")
    try:
        entries = sorted(Path(root).iterdir()) if root else []
    except OSError as error:
        raise InputError(
            f"MLNCOREF_DATA is {root}, which cannot be read ({error.strerror}). "
            "Set it to the folder that holds your corpora."
        ) from error
    words = "|".join(corpus.folders)
    found = [entry for entry in entries if re.search(f"(?<![a-z])({words})", entry.name.lower())]
    if found:
        return found[0] if len(found) == 1 else min(found, key=_preference)
    if corpus.name == "modern" and _MODERN.is_dir():
        return _MODERN
    where = f"under {root}" if root else "(no --path, and MLNCOREF_DATA is not set)"
    raise InputError(f"{corpus.title} was not found {where}. {_how_to_get(corpus)}")


def _preference(path: Path) -> list[bool]:
    """A folder first, then the exports of TüBa-D/Z that have the most layers."""
    exports = ("exportxml-v2", "conll2010", "conll2011")
    return [not path.is_dir(), *(export not in path.name.lower() for export in exports)]


def _how_to_get(corpus: Corpus) -> str:
    if not corpus.home:
        return "Check the path."
    if not corpus.licensed:
        return f"Get it from {corpus.home} and name it with --path."
    others = [
        other.name
        for other in CORPORA.values()
        if other.home and not other.licensed and other.language == corpus.language
    ]
    sample = " For a trial, use --corpus sample." * (corpus.name == "tuebadz")
    return (
        f"{corpus.title} is {corpus.licence} and does not come with mlncoref: get it from "
        f"{corpus.home}, and name it with --path. "
        f"Open corpora that work now: {', '.join(others)}.{sample}"
    )


def load_corpus(
    name: str, path: str | Path | None = None, split: str = "train", *, columns: Columns = "gold"
) -> list[Document]:
    """One split of a corpus: train, dev, test or all. An empty one is an error."""
    if split not in SPLITS:
        raise UsageError(f"There is no split {split!r}. Choose from {', '.join(SPLITS)}.")
    return pick(name, load_splits(name, path, columns=columns), split)


def pick(name: str, parts: dict[str, list[Document]], split: str) -> list[Document]:
    """One split of what `load_splits` gave, or an error that names the others."""
    if parts[split]:
        return parts[split]
    others = " or ".join(other for other in SPLITS if parts[other])
    if describe(name).name == "pcc" and split == "train":
        raise InputError(
            "pcc has no train split: it is for evaluation and cross-validation. "
            "Train on droc, gerdracor, modern, parcorfull or tuebadz, or give --split all."
        )
    raise InputError(f"{name} has no documents in its {split} split. Use the split {others}.")


def load_splits(
    name: str, path: str | Path | None = None, *, columns: Columns = "gold"
) -> dict[str, list[Document]]:
    """Every split from one reading. A split can be empty; "all" is not."""
    corpus, place = describe(name), locate(name, path)
    if corpus.name == "real":
        return real.load(place)
    root = place.absolute().parent.as_posix() if place.is_file() else place.absolute().as_posix()
    entries = [
        splits.Entry(corpus.adapt(document), str(source.path).removeprefix(root))
        for source, found in progress.track(_files(corpus, place), f"Reading {name}", unit="file")
        for document in _read(corpus, source, found, columns)
        if document.tokens
    ]
    if not any(entry.document.chains for entry in entries):
        remedy = "Give a file that has it."
        if corpus.name == "tuebadz":
            remedy = "Use the ExportXMLv2, CoNLL-2011 or CoNLL-2010 file: the others have none."
        raise InputError(f"{place}: has no coreference annotation. {remedy}")
    entries = [entry for entry in entries if entry.document.chains is not None]
    if corpus.name in ("tuebadz", "semeval2010"):
        _refuse_repeats(entries, place)
    rule = (
        splits.listed(sources.walk(place), corpus.split) if corpus.name == "gum" else corpus.split
    )
    parts: dict[str, list[Document]] = {split: [] for split in SPLITS}
    for entry, split in zip(entries, rule(entries), strict=True):
        parts[split].append(entry.document)
        parts["all"].append(entry.document)
    _report(corpus, parts, any(splits.named_in(entry.file) for entry in entries))
    return parts


def _refuse_repeats(entries: list[splits.Entry], place: Path) -> None:
    """Two releases in one folder would put the test articles among those for training."""
    files: dict[str, str] = {}
    for document, file in entries:
        if files.setdefault(document.key, file) != file:
            raise InputError(
                f"{place}: {files[document.key].lstrip('/')} and {file.lstrip('/')} both hold "
                f"{document.key}. Name one file, or a folder with one copy, with --path."
            )


def _files(corpus: Corpus, place: Path) -> list[tuple[Source, str]]:
    """Where a folder has the same texts in several forms, the files of the best one."""
    only = corpus.formats[0] if len(corpus.formats) == 1 and not corpus.home else None
    files = registry.corpus_files(place, None if place.is_file() else only)
    found = {name for _, name in files}
    best = next((name for name in corpus.formats if name in found), None)
    if best is None and found & set(registry.READ):
        raise InputError(
            f"{place}: is in the format {min(found)}, so it is not {corpus.title}. "
            f"Give the right path, or pass the path itself as --corpus."
        )
    if best is not None and corpus.formats != registry.READ:
        files = [(source, name) for source, name in files if name == best]
    for pattern in corpus.prefer:
        if preferred := [file for file in files if re.search(pattern, str(file[0].path))]:
            return preferred
    return files


def _read(corpus: Corpus, source: Source, format_name: str, columns: Columns) -> list[Document]:
    try:
        documents = registry.read_source(source, format_name, columns)
        return list(progress.track(documents, f"Reading {source.path.name}"))
    except InputError as error:
        # The release has merge-conflict markers in this one file.
        if corpus.name == "parcorfull" and "07_coref_level.xml" in str(error):
            progress.say("parcorfull: news/07 is left out, as its released file is ill-formed.")
            return []
        raise


def _report(corpus: Corpus, parts: dict[str, list[Document]], named: bool) -> None:
    documents = parts["all"]
    sizes = ", ".join(f"{len(parts[split]):,} {split}" for split in SPLITS[:3] if parts[split])
    progress.say(
        f"{corpus.name}: {len(documents):,} documents ({sizes}), "
        f"{sum(len(document.sentences) for document in documents):,} sentences, "
        f"{sum(len(document.tokens) for document in documents):,} tokens."
    )
    if corpus.name != "tuebadz" or named:
        return
    if not splits.is_standard_tueba(len(documents)):
        progress.say("This is not release 10 or 11, so it is split 20/20/60 into test, dev, train.")
    for split in filter(parts.get, SPLITS[:3]):
        progress.say(f"  {split}: {parts[split][0].key} to {parts[split][-1].key}")
