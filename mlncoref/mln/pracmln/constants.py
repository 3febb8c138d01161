"""Evidence values are any strings; pracmln's constants are not. This maps one to the other."""

import re

_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")
_ESCAPED = re.compile(r"~([0-9a-f]{1,5}|10[0-9a-f]{4})~")
_PLAIN = re.compile(r"[\w-]+")
_EMPTY = "~~"


def escape(value: str) -> str:
    """A constant that pracmln can parse: `3+` becomes `3~2b~`, after the code point."""
    return _UNSAFE.sub(lambda found: f"~{ord(found[0]):x}~", value) or _EMPTY


def unescape(constant: str) -> str:
    if constant == _EMPTY:
        return ""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), constant)


def quote(value: str) -> str:
    """The value as a person would write it in a formula."""
    if _PLAIN.fullmatch(value):
        return value
    if not value.isprintable():
        return escape(value)
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(written: str) -> str:
    """The value of a constant in a formula, be it bare, in quotation marks or escaped."""
    if written.startswith('"'):
        return re.sub(r"\\(.)", r"\1", written[1:-1])
    return unescape(written)
