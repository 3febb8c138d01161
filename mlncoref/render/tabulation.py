"""Tables of figures for the terminal, Markdown, LaTeX and HTML. What is in a cell stays text."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Self

from mlncoref.render import spreadsheets
from mlncoref.render.view import one_line

if TYPE_CHECKING:
    import pandas as pd

NOTHING = "-"
CSS = """body { font: 14px/1.45 system-ui, sans-serif; margin: 24px; }
table { border-collapse: collapse; margin-top: 24px; font-variant-numeric: tabular-nums; }
caption { font-weight: 600; text-align: left; } p { max-width: 70em; }
th, td { padding: 2px 8px; border-bottom: 1px solid #ddd; }"""

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "³": r"\textsuperscript{3}", "×": r"$\times$"},
    **{"χ": r"$\chi$", "²": r"\textsuperscript{2}", "−": "$-$"},
}
# A bracket starts a link only together with a second pair; an underscore only at a word's edge.
_MARKDOWN = re.compile(r"[\\`*<>|&$~]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])")


class Figure(str):
    """A cell that is printed rounded, and keeps its number and its interval for programs."""

    __slots__ = ("interval", "value")
    value: float
    interval: Sequence[float] | None

    def __new__(cls, value: float, form: str = "", interval: Sequence[float] | None = None) -> Self:
        first, *bounds = (format(number, form) for number in (value, *(interval or ())))
        cell = super().__new__(cls, f"{first} [{', '.join(bounds)}]" if bounds else first)
        cell.value, cell.interval = value, interval
        return cell

    def __reduce__(self) -> tuple[object, ...]:
        return (
            str.__new__,
            (Figure, str(self)),
            (None, {x: getattr(self, x) for x in self.__slots__}),
        )


def _parts(cell: str) -> tuple[object, float | None, float | None]:
    """What a cell of figures holds, and the ends of its interval."""
    if isinstance(cell, Figure):
        low, high = cell.interval or (None, None)
        return cell.value, low, high
    return None if cell in (NOTHING, "") else int(cell) if cell.isdecimal() else cell, None, None


@dataclass(frozen=True, slots=True, repr=False)
class Table:
    """The first `labels` columns hold words, the others figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    prose: bool = False  # the cells are too long for a grid, and must wrap
    label: str = ""  # for LaTeX's \ref; by default from the title

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    def to_latex(self) -> str:
        """A float with a caption and a label."""
        return as_latex(self)

    def to_frame(self) -> "pd.DataFrame":
        """The figures as numbers. An interval gets the columns "NAME low" and "NAME high"."""
        header: list[str] = []
        columns: list[Sequence[object]] = []
        for at, name in enumerate(map(self._name, range(len(self.columns)))):
            cells = [row[at] for row in self.rows]
            parts = [cells] if at < self.labels else [*zip(*map(_parts, cells), strict=True)]
            if len(parts) > 1 and all(low is None for low in parts[1]):
                del parts[1:]
            header += [name or "name", f"{name} low", f"{name} high"][: len(parts) or 1]
            columns += parts
        return spreadsheets.frame(header, zip(*columns, strict=True))

    def long(self) -> Iterator[tuple[object, ...]]:
        """For each cell: its row's name, its column's, its value and the ends of its interval."""
        named = self.labels if self.labels < len(self.columns) else 1
        for number, row in enumerate(self.rows, 1):
            name = " ".join(filter(None, row[:named])) or str(number)
            for at in range(named, len(row)):
                yield name, self._name(at), *_parts(row[at])

    def _name(self, at: int) -> str:
        """A column's name. One that recurs, such as "p", begins with that of the one before."""
        name = self.columns[at]
        return f"{self._name(at - 1)} {name}" if at and self.columns.count(name) > 1 else name

    def cells(self, escaped: Callable[[str], str] = str) -> list[list[str]]:
        return [[escaped(one_line(cell)) for cell in row] for row in (self.columns, *self.rows)]


def percent(value: float | None, interval: Sequence[float] | None = None, sign: str = "") -> str:
    """As in "71.3", or with an interval "71.3 [66.0, 75.9]"."""
    if value is None:
        return NOTHING
    return Figure(100 * value, f"{sign}z.1f", interval and [100 * end for end in interval])


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), 100, break_long_words=False, break_on_hyphens=False)


def _wrapped_under(cells: Iterable[str]) -> list[str]:
    return [f"  {line}" for cell in cells for line in _wrapped(cell)]


def as_text(table: Table) -> str:
    cells = table.cells()
    if table.prose:
        entries = ([first, *_wrapped_under(rest)] for first, *rest in cells[1:])
        return "\n\n".join(map("\n".join, [_wrapped(table.title), *entries]))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if n < table.labels else cell.rjust(width)
            for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]
    lines.insert(1, "-" * max(map(len, lines)))
    return "\n".join([*_wrapped(table.title), *lines, *_wrapped(table.note)])


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(lambda found: "\\" + found[0], one_line(text))


def as_markdown(table: Table) -> str:
    header, *rows = table.cells(markdown_text)
    rule = ["---" if n < table.labels else "--:" for n in range(len(header))]
    body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    title = f"**{markdown_text(table.title)}**" if table.title else ""
    return "\n\n".join(filter(None, [title, body, markdown_text(table.note)]))


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in one_line(text))


def as_latex(table: Table) -> str:
    header, *rows = (" & ".join(row) + r" \\" for row in table.cells(_latex_text))
    left = rf"p{{{0.9 / len(table.columns):.2f}\linewidth}}" if table.prose else "l"
    layout = left * table.labels + "r" * (len(table.columns) - table.labels)
    caption = _latex_text(f"{table.title}. {table.note}")
    label = "-".join(re.findall("[a-z0-9]+", (table.label or table.title).lower()))
    return "\n".join(
        [
            *(r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{layout}}}"),
            *(r"\hline", header, r"\hline", *rows, r"\hline"),
            *(
                r"\end{tabular}",
                rf"\caption{{{caption}}}",
                rf"\label{{tab:{label}}}",
                r"\end{table}",
            ),
        ]
    )


def as_html(table: Table) -> str:
    def line(row: Sequence[str], tag: str) -> str:
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} align="{"left" if at < table.labels else "right"}">{cell}</{tag}>'
                for at, cell in enumerate(row)
            )
        )

    header, *rows = table.cells(escape)
    body = "\n".join([line(header, "th"), *(line(row, "td") for row in rows)])
    title, note = (escape(one_line(text)) for text in (table.title, table.note))
    return f"<table><caption>{title}</caption>\n{body}</table><p>{note}</p>"


def render(tables: Iterable[Table], signatures: Iterable[str], style: str) -> str:
    """The tables, then the signatures of their settings. `style`: table, markdown, latex, html."""
    write, line = {
        "table": (as_text, "Signature: {}"),
        "markdown": (as_markdown, "Signature: `{}`"),
        "latex": (as_latex, "% Signature: {}"),
        "html": (as_html, "<p>Signature: <code>{}</code></p>"),
    }[style]
    signatures = map(escape, signatures) if style == "html" else signatures
    ending = [line.format(one_line(signature).replace("`", "'")) for signature in signatures]
    return "\n\n".join([*map(write, tables), *ending]) + "\n"
