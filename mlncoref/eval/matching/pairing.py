"""Checking that a key and a response are about the same text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlncoref.document import Document
from mlncoref.errors import InputError, warn

_NO_FORM = frozenset({"", "_", "-"})
_REMEDY = "Resolve the key's own documents and tokens, as in: mlncoref resolve KEY --format jsonl"


def line_up(
    key: Sequence[Document], response: Sequence[Document], key_path: Path, path: Path
) -> list[Document]:
    """The response's documents in the key's order. Any difference but in word forms is an error."""
    for documents, source in ((key, key_path), (response, path)):
        if not documents:
            raise InputError(f"{source}: holds no document. Check the file and its format.")
        if all(document.chains is None for document in documents):
            raise InputError(f"{source}: has no coreference annotation. Give a file with chains.")
    ordered = _in_key_order(key, response, key_path, path)
    for wanted, given in zip(key, ordered, strict=True):
        _check_length(wanted, given, path)
    _warn_of_forms(key, ordered, path)
    _warn_of_repeats(ordered, path)
    return ordered


def _numbered(documents: Sequence[Document]) -> dict[tuple[str, int], Document]:
    """By name and, since names can repeat, by turn. A first part may go without its number."""
    turns: Counter[str] = Counter()
    found = {}
    for document in documents:
        turns[name := document.key.removesuffix("_0")] += 1
        found[name, turns[name]] = document
    return found


def _is_unnamed(documents: Sequence[Document], path: Path) -> bool:
    """Whether the documents have no names but their file's."""
    return all(Path(d.key).name.startswith(path.name.split(".")[0]) or not d.key for d in documents)


def _in_key_order(
    key: Sequence[Document], response: Sequence[Document], key_path: Path, path: Path
) -> list[Document]:
    wanted, given = _numbered(key), _numbered(response)
    if wanted.keys() == given.keys():
        return [given[name] for name in wanted]
    unnamed = _is_unnamed(key, key_path) or _is_unnamed(response, path)
    if unnamed and len(key) == len(response) and wanted.keys().isdisjoint(given):
        return list(response)
    counts = f"the key has {len(key)} documents, the response {len(response)}"
    extra = next((document.key for name, document in given.items() if name not in wanted), None)
    for name, document in wanted.items():
        if name not in given:
            instead = "" if extra is None else f" and has {extra!r}, which the key lacks"
            raise InputError(
                f"{path}: lacks the key's document {document.key!r}{instead} ({counts}). {_REMEDY}"
            )
    raise InputError(f"{path}: document {extra!r} is not in the key ({counts}). {_REMEDY}")


def _has_forms(document: Document) -> bool:
    return any(token.text not in _NO_FORM for token in document.tokens)


def _place(key: Document, i: int) -> str:
    for number, sentence in enumerate(key.sentences, 1):
        if i in sentence:
            return f"sentence {number}, token {i - sentence.start + 1}"
    return f"token {i + 1}"


def _other_forms(key: Document, response: Document) -> list[int]:
    pairs = zip(key.tokens, response.tokens, strict=False)
    return [i for i, (wanted, given) in enumerate(pairs) if wanted.text != given.text]


def _contrast(key: Document, response: Document, i: int) -> str:
    wanted, given = (
        repr(d.tokens[i].text[:40]) if i < len(d.tokens) else "nothing" for d in (key, response)
    )
    return f"{_place(key, i)}, where the key has {wanted} and the response {given}"


def _check_length(key: Document, response: Document, path: Path) -> None:
    wanted, given = len(key.tokens), len(response.tokens)
    last = max((span.end for chain in response.chains or () for span in chain), default=0)
    if not given and last > wanted:
        raise InputError(
            f"{path}: a mention of document {key.key!r} ends at token {last}, "
            f"but the key has only {wanted}. {_REMEDY}"
        )
    if not given or given == wanted:
        return
    if _has_forms(key) and _has_forms(response):
        first = next(iter(_other_forms(key, response)), min(wanted, given))
        where = _contrast(key, response, first)
    else:
        pairs = enumerate(zip(key.sentences, response.sentences, strict=False))
        shorter = min(len(key.sentences), len(response.sentences))
        where = f"sentence {next((n for n, (a, b) in pairs if a != b), shorter) + 1}"
    raise InputError(
        f"{path}: document {key.key!r} has {given} tokens, but {wanted} in the key. "
        f"The first difference is at {where}. {_REMEDY}"
    )


def _warn_of_forms(key: Sequence[Document], response: Sequence[Document], path: Path) -> None:
    pairs = list(zip(key, response, strict=True))
    compared = [(a, b) for a, b in pairs if _has_forms(a) and _has_forms(b)]
    if missing := sum(bool(a.tokens) for a, _ in pairs) - len(compared):
        warn(
            f"{path}: word forms are missing here or in the key in {missing} of {len(key)} "
            "documents, so their tokens are matched by position alone."
        )
    if others := [(a, b, i) for a, b in compared for i in _other_forms(a, b)]:
        warn(
            f"{path}: {len(others)} word forms differ from the key's, first in document "
            f"{others[0][0].key!r} at {_contrast(*others[0])}. Tokens are matched by position."
        )


def _warn_of_repeats(response: Sequence[Document], path: Path) -> None:
    for document in response:
        spans = Counter(span[:2] for chain in document.chains or () for span in chain)
        if repeated := [span for span, times in spans.items() if times > 1]:
            warn(
                f"{path}: the mention at {_place(document, repeated[0][0])} of document "
                f"{document.key!r} is in several chains. Such a mention counts in the first only."
            )
            return
