"""Which elements of a page its own CSS hides. No other file is read."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from mlncoref.errors import InputError
from mlncoref.inputs import limits

_SHEET = re.compile(rb"(?is)<style\b([^<>]*)>(.*?)(?:</style|\Z)")
_MAY_HIDE = re.compile(r"(?i)display|visibility|mso-hide")
_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse"), "mso-hide": ("all",)}
_NEEDS_SIBLINGS = re.compile(r":(?!not\()|[+~](?!=)")

Setting = tuple[bool, str, bool]  # whether it is !important, the property, and whether it hides


class Styles:
    """Is shown a page's elements in their order."""

    def __init__(self, page: bytes, name: str) -> None:
        sheets = [found[2] for found in _SHEET.finditer(page) if b"print" not in found[1]]
        css = b"\n".join(sheets).decode("utf-8", "replace")
        self._matcher: Any = None
        self._open: list[Any] = []
        if _MAY_HIDE.search(css):
            if len(css) > limits.MAX_STYLES:
                raise InputError(
                    f"{name}: more than {limits.MAX_STYLES:,} bytes of style sheets, which is the "
                    "limit. Save the page as HTML only, or its text as .txt."
                )
            self._matcher = cssselect2.Matcher()
            self._add(tinycss2.parse_stylesheet(css, True, True), everywhere=True)

    def hide(self, tag: str, attributes: Mapping[str, str], depth: int) -> bool:
        settings = [(False, "display", True)] if "hidden" in attributes else []
        if self._matcher:
            del self._open[depth:]
            parent = self._open[-1] if self._open else None
            element = Element(tag, dict(attributes))
            self._open.append(cssselect2.ElementWrapper(element, parent, 0, None, True))
            found = [one for match in self._matcher.match(self._open[-1]) for one in match[-1]]
            settings = found + settings
        if _MAY_HIDE.search(style := attributes.get("style", "")):
            settings += _settings(style[:10_000])
        settings.sort(key=lambda setting: setting[0])
        return any({name: hides for _, name, hides in settings}.values())

    def _add(self, rules: Iterable[Any], everywhere: bool) -> None:
        """What only some screens show counts as shown."""
        for rule in rules:
            prelude = "" if rule.type == "error" else tinycss2.serialize(rule.prelude)
            if rule.type == "qualified-rule":
                settings = [one for one in _settings(rule.content) if everywhere or not one[2]]
                for part in prelude.split(",") if settings else ():
                    with suppress(cssselect2.SelectorError, RecursionError, SyntaxError):
                        if not _NEEDS_SIBLINGS.search(part):
                            selector = cssselect2.compile_selector_list(part)[0]
                            self._matcher.add_selector(selector, settings)
            elif everywhere and rule.type == "at-rule" and rule.content and "print" not in prelude:
                inner = tinycss2.parse_rule_list(rule.content, True, True)
                self._add(inner, everywhere=prelude.strip() in ("screen", "all"))


def _settings(declarations: Any) -> list[Setting]:
    return [
        (one.important, name, tinycss2.serialize(one.value).strip().lower() in _HIDING[name])
        for one in tinycss2.parse_blocks_contents(declarations, True, True)
        if one.type == "declaration" and (name := one.lower_name) in _HIDING
    ]
