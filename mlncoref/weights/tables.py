"""Weights as tables for the terminal, Markdown and LaTeX."""

import math
import statistics
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
from mlncoref.weights.sheets import Cell, Row, Sheet, Shown, without

LATEX_ROWS = 40  # a float cannot run over the page
_NAMED = 6  # overlapping templates in a note


def signed(value: float, places: int = 3) -> str:
    return f"{value:+z.{places}f}"


def counts(cell: Cell) -> str:
    """How often the formula fired for the antecedent, and how often at all."""
    weight = cell.weight
    chosen = "" if weight.chosen is None else f"{weight.chosen:,} / "
    return f"{chosen}{weight.support:,}" if weight.support else ""


def _spread(sheet: Sheet, model: int) -> str:
    values = [shown.value for row in sheet.rows if (shown := row.shown[model])]
    if not values:
        return "no weights"
    typical = math.sqrt(statistics.fmean(value * value for value in values))
    return (
        f"{counted(len(values), 'weight')} from {signed(min(values))} to {signed(max(values))}, "
        f"root mean square {typical:.3f}"
    )


def _agreement(sheet: Sheet) -> str:
    pairs = [row.known for row in sheet.rows if len(row.known) == 2 and row.values != row.reference]
    if not pairs:
        return "No weight is in both models."
    alike = sum(one * other > 0 or one == other for one, other in pairs)
    said = f"Same sign in {alike:,} of {counted(len(pairs), 'shared weight')}"
    ones, others = zip(*pairs, strict=True)
    if len(pairs) > 2 and min(len(set(ones)), len(set(others))) > 1:
        said += f"; correlation {statistics.correlation(ones, others):z.2f}"
    return said + "."


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    return ", ".join(names[:_NAMED]) + more


def remarks(sheet: Sheet) -> str:
    """What a reader must know before taking a row for the effect of its values."""
    cells = [cell for row in sheet.rows for cell in row.cells if cell]
    said = []
    if any(row.reference for row in sheet.rows):
        said.append("Effects are against the reference, the most frequent row of the group.")
    if sheet.nested:
        name = "Effects include" if sheet.is_study else "The net weight adds"
        said.append(f"{name} the weights of {_some(sheet.nested)}, which fire with each row.")
    if sheet.crossing:
        said.append(
            f"Overlaps with {_some(sheet.crossing)}: a row holds only what those leave over, "
            "so its sign need not be that of the whole effect."
        )
    if not all(cell.shown for cell in cells):
        said.append(
            "Undetermined: always or never the antecedent, too rare, or said by other templates."
        )
    if sheet.text and not all(cell.weight.support for cell in cells):
        said.append("A weight with a support of 0 was set, not learned.")
    return "A hard formula: it has no weight." if sheet.is_hard else " ".join(said)


def summary(sheet: Sheet, spread: bool = False) -> str:
    """What can be said of all the rows together."""
    if not sheet.rows:
        return "No formula of this template has enough support."
    if sheet.models == 1:
        said = [f"{_spread(sheet, 0)}."] if spread else []
    else:
        said = [f"{letter}: {_spread(sheet, at)}." for at, letter in enumerate(LETTERS) if spread]
        said.append(_agreement(sheet))
    return " ".join(filter(None, [remarks(sheet), *said]))


def _figures(shown: Shown | None, intervals: bool) -> list[str]:
    if shown is None:
        return [NOTHING] * 2
    if intervals and shown.interval:
        return [signed(shown.value), "[{}, {}]".format(*(signed(x, 2) for x in shown.interval))]
    return [signed(shown.value), NOTHING if shown.error is None else f"{shown.error:.3f}"]


def _columns(sheet: Sheet, row: Row, paper: bool) -> Iterator[tuple[str, str]]:
    """Each column's name, and this row's cell."""
    intervals, alone = paper or sheet.is_study, sheet.models == 1
    spread = "95% interval" if intervals else "error"
    for letter, cell in zip(LETTERS, row.cells, strict=False):
        value, error = _figures(cell and cell.shown, intervals)
        if sheet.is_hard:
            value = "hard"
        elif cell and (row.values == row.reference or not cell.shown):
            error = "reference" if cell.shown else "undetermined"
        yield ("effect" if sheet.is_study else "weight") if alone else letter, value
        yield spread, error
        if alone and sheet.is_study:
            p = cell.effect.p if cell and cell.shown and cell.effect and cell.effect.error else None
            yield "p", NOTHING if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
        elif sheet.nested and not sheet.is_study and (alone or not paper):
            yield "net", signed(cell.net) if cell else NOTHING
        if alone or not paper:  # a comparison must fit the width of a page
            chosen = cell.weight.chosen if cell else None
            yield "antecedent", NOTHING if chosen is None else f"{chosen:,}"
            yield "support", f"{cell.weight.support:,}" if cell and sheet.text else NOTHING
    last = row.shown[0] if alone else row.difference
    if not alone:
        yield from zip(("A - B", spread), _figures(last, intervals), strict=True)
    yield "", "*" * bool(last and last.is_clear)


def table(sheet: Sheet, limit: int | None = None, paper: bool = False) -> Table:
    """The sheet, or its `limit` strongest rows and a summary of all."""
    listed = sheet if limit is None else sheet.strongest(limit)
    cut = len(listed.rows) < len(sheet.rows)
    note = summary(sheet, cut)
    if cut:
        note += f" The {limit} strongest are listed; --all lists every one."
    columns = [
        (column[0][0], *(cell for _, cell in column))
        for column in zip(*(_columns(sheet, row, paper) for row in listed.rows), strict=True)
    ]
    kept = [x for x in columns if x[0] not in ("antecedent", "support") or {*x[1:]} != {NOTHING}]
    header, *rows = list(zip(*kept, strict=True)) or [()]
    return Table(
        f"{sheet.name}: {sheet.doc}" if sheet.doc else sheet.name,
        [*sheet.columns, *header],
        [[*row.values, *cells] for row, cells in zip(listed.rows, rows, strict=True)],
        note,
        len(sheet.columns),
    )


def cross_table(sheet: Sheet, across: int) -> Table:
    """One slot's values across, and the others' down. Two models get a line each."""

    def cell(row: Row | None, model: int) -> str:
        if not row or not (own := row.cells[model]):
            return ""
        shown = own.shown
        value = signed(shown.value, 2) + "*" * shown.is_clear if shown else "undetermined"
        return f"{'reference' if row.values == row.reference else value} ({counts(own) or 0})"

    tops, grid = sheet.grid(across)
    letters = [[letter] for letter in LETTERS] if sheet.models > 1 else [[]]
    labels = [*without(sheet.columns, across), *["model"] * (sheet.models > 1)]
    rows = [
        [*side, *letter, *(cell(row, model) for row in line)]
        for side, line in grid.items()
        for model, letter in enumerate(letters)
    ]
    note = f"Across: {sheet.columns[across]}. In brackets: antecedent / support. {summary(sheet)}"
    return Table(table(sheet, 1).title, [*labels, *tops], rows, note, len(labels))


def overview(report: Report) -> Table:
    """A row for each template."""
    sizes = list(LETTERS) if report.compares else ["weights"]
    rows = [
        [sheet.name, " × ".join(sheet.columns)]
        + [f"{sum(bool(row.cells[at]) for row in sheet.rows):,}" for at in range(sheet.models)]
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


def tables(report: Report, paper: bool = False) -> Iterator[tuple[Sheet, Table]]:
    for sheet in report.sheets:
        if report.crossed and (across := sheet.across(most_lines=len(sheet.rows))) is not None:
            yield replace(sheet, groups=0), cross_table(sheet, across)
        else:
            yield sheet, table(sheet, report.limit(sheet), paper)


def _wrapped(*paragraphs: str) -> str:
    return "\n".join(
        textwrap.fill(one_line(each), 100, break_long_words=False, break_on_hyphens=False)
        for each in filter(None, paragraphs)
    )


def text(report: Report) -> str:
    parts = [_wrapped(*report.heading(), report.legend())]
    for sheet, listed in tables(report):
        body = as_text(replace(_grouped(listed, sheet.groups), title=""))
        heading = _wrapped(listed.title, sheet.text)
        parts.append(f"{heading}\n{body if sheet.rows else listed.note}")
    return "\n\n".join(parts) + "\n"


def listing(report: Report) -> str:
    return f"{_wrapped(*report.heading())}\n\n{as_text(overview(report))}\n"


def markdown(report: Report) -> str:
    parts = [f"# Weights of {markdown_text(report.title)}"]
    parts += map(markdown_text, [*report.heading(), report.legend()])
    for sheet, listed in tables(report):
        parts += [
            f"## {markdown_text(sheet.name)}",
            *[f"    {one_line(sheet.text)}"] * bool(sheet.text),
        ]
        if sheet.doc:  # after a word of ours, it cannot start a list or a heading
            parts.append(f"About: {markdown_text(sheet.doc)}")
        body = as_markdown(replace(_grouped(listed, sheet.groups), title=""))
        parts.append(body if sheet.rows else listed.note)
    return "\n\n".join(parts) + "\n"


def latex(report: Report) -> str:
    """Floats for `\\input`. Each caption has the model's settings, since tables travel alone."""
    parts = ["\n".join(f"% {line}" for line in (*report.heading(), report.legend()))]
    for sheet, listed in tables(report, paper=True):
        clustered = " The intervals are clustered by document." * sheet.is_study
        star = f"A star marks a 95% interval that leaves out 0.{clustered}"
        note = f"{'. '.join(report.heading())}. {star} {listed.note}"
        for start in range(0, len(listed.rows), LATEX_ROWS):
            title = listed.title.rstrip(".") + " (continued)" * (start > 0)
            label = f"{report.title}-{sheet.name}" + f"-{start // LATEX_ROWS + 1}" * (start > 0)
            rows = listed.rows[start : start + LATEX_ROWS]
            page = _grouped(
                replace(listed, title=title, rows=rows, note=note, label=label), sheet.groups
            )
            body = as_latex(page).replace(r"\centering", r"\centering\footnotesize", 1)
            parts.append(f"% {one_line(sheet.text or sheet.name)}\n{body}")
            if len(parts) % 10 == 0:  # LaTeX has room for only so many waiting floats
                parts[-1] += "\n\\clearpage"
    return "\n\n".join(parts) + "\n"
