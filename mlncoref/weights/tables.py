"""Weights as tables for the terminal, Markdown and LaTeX."""

import math
import statistics
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from mlncoref.mln.network import Weight
from mlncoref.render.tabulation import (
    NOTHING,
    Table,
    as_latex,
    as_markdown,
    as_text,
    markdown_text,
)
from mlncoref.render.view import counted, one_line
from mlncoref.weights.report import LETTERS, Report
from mlncoref.weights.sheets import Row, Sheet, is_clear

STAR = "A star marks a 95% interval that leaves out 0."
LATEX_ROWS = 40  # a float cannot run over the page


def signed(value: float, places: int = 3) -> str:
    return f"{value:+z.{places}f}"


def _figures(weight: Weight | None) -> list[str]:
    if weight is None:
        return [NOTHING] * 3
    error = NOTHING if weight.error is None else f"{weight.error:.3f}"
    return [signed(weight.value), error, f"{weight.support:,}"]


def _cells(row: Row) -> list[str]:
    cells = [*row.values, *(cell for weight in row.weights for cell in _figures(weight))]
    if len(row.weights) == 1:
        return [*cells, "*" * is_clear(row.weights[0])]
    return [*cells, *_figures(row.difference)[:2], "*" * is_clear(row.difference)]


def _spread(sheet: Sheet, model: int) -> str:
    values = [weight.value for row in sheet.rows if (weight := row.weights[model])]
    if not values:
        return "no weights"
    typical = math.sqrt(statistics.fmean(value * value for value in values))
    return (
        f"{counted(len(values), 'weight')} from {signed(min(values))} to {signed(max(values))}, "
        f"root mean square {typical:.3f}"
    )


def _agreement(sheet: Sheet) -> str:
    pairs = [[weight.value for weight in row.known] for row in sheet.rows if len(row.known) == 2]
    if not pairs:
        return "No weight is in both models."
    alike = sum(one * other > 0 or one == other for one, other in pairs)
    said = f"Same sign in {alike:,} of {counted(len(pairs), 'shared weight')}"
    ones, others = zip(*pairs, strict=True)
    if len(pairs) > 2 and min(len(set(ones)), len(set(others))) > 1:
        said += f"; correlation {statistics.correlation(ones, others):z.2f}"
    return said + "."


def summary(sheet: Sheet, spread: bool = False) -> str:
    """What can be said of all the rows together."""
    if not sheet.rows:
        return "No formula of this template has enough support."
    if sheet.models == 1:
        said = [f"{_spread(sheet, 0)}."] if spread else []
    else:
        said = [f"{letter}: {_spread(sheet, at)}." for at, letter in enumerate(LETTERS) if spread]
        said.append(_agreement(sheet))
    if any(not weight.support for row in sheet.rows for weight in row.known):
        said.append("A weight with a support of 0 was set, not learned.")
    return " ".join(said)


def table(sheet: Sheet, limit: int | None = None) -> Table:
    """The sheet, or its `limit` strongest rows and a summary of all."""
    listed = sheet if limit is None else sheet.strongest(limit)
    cut = len(listed.rows) < len(sheet.rows)
    note = summary(sheet, cut)
    if cut:
        note += f" The {limit} strongest are listed; --all lists every one."
    figures = ["weight", "error", "support"]
    if sheet.models > 1:
        figures = ["A", *figures[1:], "B", *figures[1:], "A - B", "error"]
    name, doc = sheet.template.name, sheet.template.doc
    return Table(
        f"{name}: {doc}" if doc else name,
        [*sheet.columns, *figures, ""],
        [_cells(row) for row in listed.rows],
        note,
        len(sheet.columns),
    )


def overview(report: Report) -> Table:
    """A row for each template."""
    sizes = list(LETTERS) if report.compares else ["weights"]
    rows = [
        [sheet.template.name, " × ".join(sheet.columns)]
        + [f"{sum(bool(row.weights[at]) for row in sheet.rows):,}" for at in range(sheet.models)]
        for sheet in report.sheets
    ]
    return Table("", ["formula", "one weight for each", *sizes], rows, labels=2)


def _grouped(listed: Table, groups: int) -> Table:
    """The pronoun's values stand only in the first row of their group."""
    rows, last = [], None
    for row in listed.rows:
        rows.append([*[""] * groups, *row[groups:]] if row[:groups] == last else row)
        last = row[:groups]
    return replace(listed, rows=rows)


def _tables(report: Report) -> Iterator[tuple[Sheet, Table]]:
    return ((sheet, table(sheet, report.limit(sheet))) for sheet in report.sheets)


def _wrapped(*paragraphs: str) -> str:
    return "\n".join(
        textwrap.fill(one_line(each), 100, break_long_words=False, break_on_hyphens=False)
        for each in paragraphs
    )


def text(report: Report) -> str:
    parts = [_wrapped(*report.heading(), f"{report.legend()} {STAR}")]
    for sheet, listed in _tables(report):
        body = as_text(replace(_grouped(listed, sheet.groups), title=""))
        heading = _wrapped(listed.title, sheet.template.text)
        parts.append(f"{heading}\n{body if sheet.rows else listed.note}")
    return "\n\n".join(parts) + "\n"


def listing(report: Report) -> str:
    return f"{_wrapped(*report.heading())}\n\n{as_text(overview(report))}\n"


def markdown(report: Report) -> str:
    parts = [f"# Weights of {markdown_text(report.title)}"]
    parts += map(markdown_text, [*report.heading(), f"{report.legend()} {STAR}"])
    for sheet, listed in _tables(report):
        template = sheet.template
        parts += [f"## {markdown_text(template.name)}", f"    {one_line(template.text)}"]
        if template.doc:  # after a word of ours, it cannot start a list or a heading
            parts.append(f"About: {markdown_text(template.doc)}")
        body = as_markdown(replace(_grouped(listed, sheet.groups), title=""))
        parts.append(body if sheet.rows else listed.note)
    return "\n\n".join(parts) + "\n"


def _narrowed(listed: Table) -> Table:
    """A comparison without its two columns of support, to fit the width of a page."""
    kept = [at for at in range(len(listed.columns)) if at - listed.labels not in (2, 5)]
    header, *rows = ([row[at] for at in kept] for row in (listed.columns, *listed.rows))
    return replace(listed, columns=header, rows=rows)


def latex(report: Report) -> str:
    """Floats for `\\input`. Each caption names the model, since tables travel alone."""
    parts = ["\n".join(f"% {line}" for line in (*report.heading(), report.legend()))]
    for sheet, whole in _tables(report):
        listed = _narrowed(whole) if report.compares else whole
        note = f"Model {report.title}. {STAR} {listed.note}"
        for start in range(0, len(listed.rows), LATEX_ROWS):
            title = listed.title.rstrip(".") + " (continued)" * (start > 0)
            rows = listed.rows[start : start + LATEX_ROWS]
            page = _grouped(replace(listed, title=title, rows=rows, note=note), sheet.groups)
            body = as_latex(page).replace(r"\centering", r"\centering\footnotesize", 1)
            parts.append(f"% {one_line(sheet.template.text)}\n{body}")
            if len(parts) % 10 == 0:  # LaTeX has room for only so many waiting floats
                parts[-1] += "\n\\clearpage"
    return "\n\n".join(parts) + "\n"
