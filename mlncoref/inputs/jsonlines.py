"""Documents as JSON: `doc_key`, and `text` or `sentences`. A bad line spoils no other."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.inputs import limits
from mlncoref.inputs.decoding import decode, preview, read_all, reading, unicode_form

_SPREAD = re.compile(r'\s*(?:\[\s*[{\]]|\{[ \t]*[\r\n]\s*")')  # an array, or an indented object
_BETWEEN = re.compile(r"[\s,\[\]\x1a]*")
_REMEDY = 'Write one object a line, such as {"doc_key": "a", "text": "Er kam."}.'
_JSON = json.JSONDecoder(strict=False)  # a raw tab in a string can mean only one thing


class Row(NamedTuple):
    """One document: a text, or tokens that are to be kept as they are."""

    key: str
    place: str
    content: str | Document
    fields: dict[str, Any]  # the whole object


def rows(
    stream: io.BufferedReader, name: str, stem: str, encoding: str | None = None
) -> Iterator[Row | InputError]:
    """Each line's document, or what is wrong with it. One without a key gets `stem:LINE`."""
    with reading(name):
        head = stream.peek(1)
    form, _ = unicode_form(head, encoding)
    spread = _SPREAD.match(preview(head, encoding))
    values = _spread(stream, name, encoding) if spread else _lines(stream, name, form)
    for number, value in values:
        try:
            if isinstance(value, InputError):
                raise value
            yield _row(value, f"{name}, line {number}", f"{stem}:{number}")
        except InputError as error:
            yield error


def _lines(stream: io.BufferedReader, name: str, form: str | None) -> Iterator[tuple[int, object]]:
    # Narrow encodings are split as Latin-1, which keeps the bytes for each line to decode itself.
    wide = form if form and form.startswith(("utf-16", "utf-32")) else None
    lines = io.TextIOWrapper(stream, wide or "latin-1", "replace" if wide else "strict")
    number = 0
    with reading(name):
        while line := lines.readline(limits.MAX_BYTES + 1):
            number += 1
            place = f"{name}, line {number}"
            if len(line) > limits.MAX_BYTES:
                raise InputError(
                    f"{place}: longer than {limits.MAX_BYTES:,} bytes, which is the limit for one "
                    "document. Split it into several."
                )
            try:
                text = line if wide else decode(line.encode("latin-1"), place, form).text
                if text := text.lstrip("\ufeff").strip().rstrip(",\x1a"):
                    yield number, _JSON.decode(text)
            except InputError as error:
                yield number, error
            except (ValueError, RecursionError) as error:
                yield number, _not_json(error, place)


def _spread(
    stream: io.BufferedReader, name: str, encoding: str | None
) -> Iterator[tuple[int, object]]:
    """Objects that take several lines. After a bad one there is no telling where the next is."""
    text = decode(read_all(stream, name), name, encoding).text
    start, end, number = 0, 0, 1
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield number, _not_json(error, f"{name}, line {getattr(error, 'lineno', number)}")
            return
        yield number, value


def _not_json(error: Exception, place: str) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    else:
        cause = "nested too deeply" if isinstance(error, RecursionError) else "a number too long"
    return InputError(f"{place}: not valid JSON ({cause}). {_REMEDY}")


def _row(value: object, place: str, default_key: str) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{place}: not a JSON object. {_REMEDY}")
    key, text, sentences = value.get("doc_key"), value.get("text"), value.get("sentences")
    if isinstance(key, bool) or not isinstance(key, str | int | None):
        raise InputError(f'{place}: "doc_key" is not a string. {_REMEDY}')
    key = default_key if key is None else str(key)
    if not isinstance(text, str | None):
        raise InputError(f'{place}: "text" is not a string. Give tokens as "sentences".')
    if text is not None:
        text = text.removeprefix("\ufeff")
        if not sentences:
            return Row(key, place, text, value)
    if sentences is None:
        raise InputError(f'{place}: has neither "text" nor "sentences". {_REMEDY}')
    document = _with_speakers(_tokenised(key, sentences, place), value.get("speakers"))
    return Row(key, place, _aligned(document, text) if text else document, value)


def _tokenised(key: str, sentences: object, place: str) -> Document:
    if not isinstance(sentences, list) or not all(
        isinstance(words, list) and all(isinstance(word, str) for word in words)
        for words in sentences
    ):
        raise InputError(
            f'{place}: "sentences" is not a list of lists of tokens. Write it as '
            '[["Er", "kam", "."]], or give running text as "text".'
        )
    return Document.from_words(key, sentences)


def _with_speakers(document: Document, speakers: object) -> Document:
    """e2e-coref's `speakers`: a name for each token, sentence by sentence."""
    if not isinstance(speakers, list) or not all(isinstance(row, list) for row in speakers):
        return document
    names = tuple("" if name in ("-", "_", None) else str(name) for row in speakers for name in row)
    return replace(document, speakers=names) if len(names) == len(document.tokens) else document


def _aligned(document: Document, text: str) -> Document:
    """The tokens with offsets into the text that came with them, if they spell it."""
    tokens, position = [], 0
    for token in document.tokens:
        start = text.find(token.text, position)
        if start < 0 or any(map(str.isalnum, text[position:start])):
            return document
        position = start + len(token.text)
        tokens.append(token._replace(start=start, end=position))
    return replace(document, text=text, tokens=tuple(tokens))
