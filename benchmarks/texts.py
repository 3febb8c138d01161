"""The German that is measured on: ELTeC's novels, and the project's modern corpus."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from mlncoref.corpora.named import load_corpus
from mlncoref.errors import InputError
from mlncoref.inputs import decoding, language, tei

ROOT = Path(__file__).resolve().parent.parent
_TOKEN = re.compile(
    r"\w+(?:[-'’]\w+)*|[^\w\s]+"
)  # close to spaCy's count; results give the true one


def data_folder() -> Path:
    return Path(os.environ.get("MLNCOREF_DATA") or ROOT.parent / "shared" / "corpora")


def size(text: str) -> int:
    return len(_TOKEN.findall(text))


def novels() -> Iterator[list[str]]:
    """The paragraphs of each novel, after its front matter."""
    paths = sorted((data_folder() / "de-eltec" / "level1").glob("*.xml*"))
    if not paths:
        raise InputError(
            f"{data_folder()}: holds no de-eltec/level1. Put ELTeC-deu there, or set MLNCOREF_DATA."
        )
    for path in paths:
        yield tei.read_tei(decoding.read_bytes(path), str(path))[0].split("\n\n")[20:]


def cut(paragraphs: Iterable[str], tokens: int) -> Iterator[str]:
    """Runs of whole paragraphs, each with at least that many tokens."""
    run, count = [], 0
    for paragraph in paragraphs:
        run.append(paragraph)
        count += size(paragraph)
        if count >= tokens:
            yield "\n\n".join(run)
            run, count = [], 0


def excerpts(count: int, tokens: int, each: int = 1) -> list[str]:
    """Different passages, `each` from one novel after another."""
    found = (text for novel in novels() for text in islice(cut(novel, tokens), each))
    return list(islice((text for text in found if not language.foreign_language(text)), count))


def modern(tokens: int) -> list[str]:
    """Texts of every genre, with about that many tokens in all."""
    documents = load_corpus("modern", None, "all")
    step = max(1, sum(len(document.tokens) for document in documents) // tokens)
    return [document.text for document in documents[::step]]


def write_folder(folder: Path, texts: Iterable[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:05}.txt").write_text(text, "utf-8")
    return folder


def tokens_in(output: Path) -> int:
    """How many tokens a jsonl output, or a folder of them, has."""
    paths = sorted(output.glob("*.jsonl")) if output.is_dir() else [output]
    lines = (line for path in paths for line in path.read_bytes().splitlines())
    return sum(len(words) for line in lines for words in json.loads(line)["sentences"])
