"""Documents as JSON: `doc_key`, and `text` or `sentences`. A bad line spoils no other."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mlncoref.document import Document
from mlncoref.errors import InputError
from mlncoref.inputs.decoding import blocks, decode, preview, read_all, reading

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
    stream: io.BufferedReader,
    name: str,
    stem: str,
    encoding: str | None = None,
    column: str | None = None,
) -> Iterator[Row | InputError]:
    """Each line's document, or what is wrong with it. One without a key gets `stem:LINE`."""
    with reading(name):
        spread = _SPREAD.match(preview(stream.peek(1), encoding))
    for number, value in (_spread if spread else _lines)(stream, name, encoding):
        try:
            if isinstance(value, InputError):
                raise value
            yield _row(value, f"{name}, line {number}", f"{stem}:{number}", column)
        except InputError as error:
            yield error


def field(fields: Mapping[str, Any], name: str) -> Any:
    """The value under a name, in whatever letter case. None if there is none."""
    if name in fields:
        return fields[name]
    return next((v for k, v in fields.items() if k.strip().casefold() == name.casefold()), None)


def _lines(
    stream: io.BufferedReader, name: str, encoding: str | None
) -> Iterator[tuple[int, object]]:
    for number, (line, known) in enumerate(blocks(stream, name, encoding, 0), 1):
        place = f"{name}, line {number}"
        try:
            if text := decode(line, place, known).text.lstrip("\ufeff").strip().rstrip(",\x1a"):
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


def _row(value: object, place: str, default_key: str, column: str | None) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{place}: not a JSON object. {_REMEDY}")
    key, text = field(value, "doc_key"), field(value, column or "text")
    sentences = field(value, "sentences")
    if column and column.casefold() != "text":
        if not isinstance(text, str):
            raise InputError(f"{place}: has no text under {column!r}. Check --column.")
        key, sentences = field(value, "id") if key is None else key, None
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
        raise InputError(
            f'{place}: has neither "text" nor "sentences". Name its key with --column.'
        )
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
