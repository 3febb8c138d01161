"""E-mail: the words of the body, without headers, transfer encodings and the marks of quoting."""

import re
from collections.abc import Iterator
from typing import Any

from mlncoref.errors import InputError
from mlncoref.inputs import limits
from mlncoref.inputs.decoding import decode
from mlncoref.inputs.masks import BREAK, HIDDEN, Edit, masked

_FIELDS = r"(?:[A-Za-z][\w-]{0,70}:.*\n(?:[ \t]+\S.*\n)*){2,}+"
_HEADER = re.compile(rf"\s*(?:From \S.*\n)?{_FIELDS}")
_LONE_CR = re.compile(r"\r(?!\n)")
_LINE_END = re.compile(rb"(?:(?<![ \t])[ \t]+)?(?:\r\n?|\n)")
_OF_MAIL = re.compile(r"(?im)^(from|von|to|an|subject|betreff|mime-version|received|message-id):")
_QUOTED_HEADER = re.compile(
    r"(?m)^ {0,9}(?:-{2,9} ?\w[\w ]{5,40}-{2,9}\s+)?(?:Von|From): .*\n"
    r"(?: *(?:Gesendet|Sent|Datum|Date|An|To|Cc|Betreff|Subject): .*\n){2,}"
)
_MBOX = re.compile(rb"(?m)^From \S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} .*\n(?=[\w-]+:)")
_QUOTE = re.compile(r"(?:\A|(\r\n?|\n))(?:[ \t]{0,3}(>(?: ?>)*+)(?![^\s<][^<\r\n]{0,300}<))?")
_QUOTED = re.compile(r"(?:\A|[\r\n])[ \t]{0,3}>")


def is_mail(head: str) -> bool:
    found = _HEADER.match(_LONE_CR.sub("\n", head))
    return bool(found and len(set(_OF_MAIL.findall(found[0].lower()))) > 1)


def messages(data: bytes) -> list[bytes]:
    """The messages of a mailbox, or the one of any other file."""
    return _MBOX.split(data)[1:] if _MBOX.match(data) else [data]


def body(data: bytes, name: str, encoding: str | None = None) -> tuple[str, bool]:
    """The plain text of a message or else that of its HTML, and whether the file shows it so."""
    from email import message_from_bytes, policy

    from mlncoref.inputs.html import read_html

    if len(data) > limits.MAX_MAIL or data.count(b"\n--") > limits.MAX_PARTS:
        raise InputError(
            f"{name}: a message may have {limits.MAX_MAIL:,} bytes and {limits.MAX_PARTS:,} parts, "
            "and this has more. Save its text as .txt."
        )
    trimmed = _LINE_END.sub(b"\n", data).lstrip(b"\xef\xbb\xbf \r\n")
    try:
        message: Any = message_from_bytes(trimmed, policy=policy.default)
        parts = filter(None, (message.get_body((kind,)) for kind in ("plain", "html")))
        part = next((part for part in parts if part.get_payload(decode=True).strip()), None)
    except Exception as error:  # odd headers and deep nesting surface as many kinds
        raise InputError(
            f"{name}: not a readable e-mail ({type(error).__name__}). Save its text as .txt."
        ) from error
    if part is None:
        return "", False
    content, charset = part.get_payload(decode=True), part.get_content_charset("")
    is_html = part.get_content_subtype() == "html"
    verbatim = part is message and not is_html and content in trimmed
    # What is declared as one of these often is another, so the bytes decide.
    if not encoding and not re.fullmatch(r"(|us-ascii|utf-?8|iso-8859-1|unknown.*)", charset):
        try:
            content, encoding = content.decode(charset).encode(), "utf-8"
            verbatim = verbatim and content.decode() in decode(trimmed, name).text
        except (LookupError, ValueError):
            raise InputError(
                f"{name}: the body is not in the character set {charset!r} that it declares. "
                "Name the right one with --encoding."
            ) from None
    if is_html:
        return read_html(content, name, encoding), False
    return decode(content, name, encoding).text, verbatim


def unquoted(text: str) -> str:
    """The text without headers and without the > before quoted lines."""
    if is_mail(text[:65_536]) and (header := _HEADER.match(_LONE_CR.sub("\n", text))):
        text = masked(text, [(*header.span(), "")])
    if _QUOTED.search(text):
        text = masked(text, _marks(text))
    if "Betreff: " in text or "Subject: " in text:
        found = _QUOTED_HEADER.finditer(
            _LONE_CR.sub("\n", text).replace(HIDDEN, " ").replace(BREAK, "\n")
        )
        text = masked(text, ((*header.span(), BREAK) for header in found))
    return text


def _marks(text: str) -> Iterator[Edit]:
    """Where the depth of quoting changes, so does the writer."""
    depth = 0
    for found in _QUOTE.finditer(text):
        before, depth = depth, (found[2] or "").count(">")
        if depth or before:
            yield *found.span(), (found[1] or "") if depth == before else BREAK
