"""The running text of a Word document, with a blank line between paragraphs."""

from collections.abc import Iterator, Mapping
from typing import IO, Any

from mlncoref.inputs import footnotes, office

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNREAD = frozenset({f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK})
_SIGNS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}ptab": "\t"}
_SIGNS[f"{_W}noBreakHyphen"] = "-"

Look = dict[str, str]  # a run's properties, by their tag


def read_docx(file: IO[bytes], name: str) -> str:
    """The body with its tables and text boxes, with tracked changes accepted and nothing hidden."""
    import docx

    with office.opened(file, name, "Word document", ".docx"):
        document = docx.Document(file)
        styles = _styles(document.styles.element)
        text = "".join(_paragraphs(document.element.body, styles))
        return "\n\n".join(filter(str.strip, text.split("\0")))


def _look(properties: Any) -> Look:
    return {} if properties is None else {p.tag: p.get(f"{_W}val", "1") for p in properties}


def _styles(root: Any) -> dict[str, Look]:
    """Each style's look, with what it inherits."""
    own = {style.get(f"{_W}styleId"): style for style in root.iterfind(f"{_W}style")}

    def look(name: str, depth: int) -> Look:
        if name not in own or depth > 20:
            return {}
        base = _look(own[name]).get(f"{_W}basedOn", "")
        return look(base, depth + 1) | _look(own[name].find(f"{_W}rPr"))

    return {name: look(name, 0) for name in own}


def _styled(properties: Any, outer: Look, styles: Mapping[str, Look]) -> Look:
    own = _look(properties)
    return outer | styles.get(own.get(f"{_W}rStyle", ""), {}) | own if own else outer


def _is_hidden(look: Look) -> bool:
    return look.get(f"{_W}vanish", "0") not in ("0", "false", "off")


def _paragraphs(element: Any, styles: Mapping[str, Look]) -> Iterator[str]:
    """The text of each, and a NUL where it ends. One whose mark is deleted or hidden goes on."""
    for child in element:
        if child.tag == f"{_W}p" and not len(child):
            yield "\0"
        elif child.tag == f"{_W}p":
            properties = child.find(f"{_W}pPr")
            look = styles.get(_look(properties).get(f"{_W}pStyle", ""), {})
            boxes: list[Any] = []
            last = ""
            for run in _runs(child):
                own = _styled(run.find(f"{_W}rPr"), look, styles)
                if _is_hidden(own):
                    continue
                boxes += (part for part in run if len(part) and part.tag != f"{_W}rPr")
                text = "".join(
                    (part.text or "") if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "")
                    for part in run
                )
                if own.get(f"{_W}vertAlign") == "superscript" and footnotes.is_mark(text, last):
                    text = " " * text[-1].isspace()
                yield (last := text)
            mark = _styled(None if properties is None else properties.find(f"{_W}rPr"), {}, styles)
            if boxes or child.getnext() is None or not (_UNREAD & mark.keys() or _is_hidden(mark)):
                yield "\0"
            yield from _paragraphs(boxes, styles)
        elif child.tag not in _UNREAD:
            yield from _paragraphs(child, styles)


def _runs(element: Any) -> Iterator[Any]:
    """`Paragraph.runs` would miss those inside insertions, fields and content controls."""
    for child in element:
        if child.tag == f"{_W}r":
            yield child
        elif child.tag not in _UNREAD:
            yield from _runs(child)
