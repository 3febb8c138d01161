"""Tables of figures for the terminal, Markdown and LaTeX. Whatever is in a cell stays text."""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mlncoref.render.view import one_line

NOTHING = "-"

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "³": r"\textsuperscript{3}", "×": r"$\times$"},
}
# A bracket starts a link only together with a second pair; an underscore only at a word's edge.
_MARKDOWN = re.compile(r"[\\`*<>|&$~]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True, slots=True)
class Table:
    """The first `labels` columns hold words, the others figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    prose: bool = False  # the cells are too long for a grid, and must wrap

    def cells(self, escape: Callable[[str], str] = str) -> list[list[str]]:
        return [[escape(one_line(cell)) for cell in row] for row in (self.columns, *self.rows)]


def percent(value: float | None, interval: Sequence[float] | None = None, sign: str = "") -> str:
    """As in "71.3", or with an interval "71.3 [66.0, 75.9]"."""
    if value is None:
        return NOTHING
    first, *bounds = (f"{100 * number:{sign}z.1f}" for number in (value, *(interval or ())))
    return f"{first} [{', '.join(bounds)}]" if bounds else first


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
    return "\n".join(
        [
            *(r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{layout}}}"),
            *(r"\hline", header, r"\hline", *rows, r"\hline"),
            *(r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"),
        ]
    )


def render(tables: Iterable[Table], signatures: Iterable[str], style: str) -> str:
    """The tables, then the signatures of their settings. `style` is table, markdown or latex."""
    write, line = {
        "table": (as_text, "Signature: {}"),
        "markdown": (as_markdown, "Signature: `{}`"),
        "latex": (as_latex, "% Signature: {}"),
    }[style]
    ending = [line.format(one_line(signature).replace("`", "'")) for signature in signatures]
    return "\n\n".join([*map(write, tables), *ending]) + "\n"
