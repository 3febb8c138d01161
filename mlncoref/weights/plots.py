"""Forest plots: a dot for each weight or effect, and a line for its 95% interval."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mlncoref.errors import UsageError
from mlncoref.render.view import one_line
from mlncoref.weights.report import Report
from mlncoref.weights.sheets import Sheet
from mlncoref.weights.tables import counts, remarks

MOST_ROWS = 40  # of one template, unless all are asked for
_MOST_IN_PICTURE = 600
_COLOURS = ("#0072b2", "#d55e00")  # told apart with any colour vision
_WIDTH, _ROW, _LINE, _LETTER = 7.0, 0.2, 0.14, 0.07  # inches
_STYLE: dict[Any, Any] = {
    **{"font.size": 8, "text.parse_math": False, "text.usetex": False},
    **{"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "mlncoref"},
}


@contextmanager
def _styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _lines(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), 125)


def forest(report: Report, sheets: Sequence[Sheet], limit: int, captions: bool = True) -> Figure:
    """The sheets one below the other, each cut to its `limit` strongest rows."""
    panels = []
    for sheet in sheets:
        cut = sheet.strongest(min(limit, report.limit(sheet)))
        said = [remarks(sheet)] * captions
        said += [f"The {len(cut.rows)} strongest of {len(sheet.rows):,}."] * (cut != sheet)
        height = _ROW * (len(cut.rows) * (1 + (sheet.models > 1) / 2) + 0.5)
        panels.append((cut, _lines(" ".join(said)), height))
    footer = [line for each in report.heading() * captions for line in _lines(each)]
    total = sum(height + 0.9 + _LINE * len(note) for _, note, height in panels)
    total += _LINE * (len(footer) + 1)
    with _styled():
        figure, top = Figure((_WIDTH, total)), total

        def say(text: str, top: float, **style: object) -> None:
            figure.text(0.1 / _WIDTH, top / total, text, va="top", **style)  # type: ignore[arg-type]

        for sheet, note, height in panels:
            if captions:
                say(one_line(sheet.name), top - 0.1, weight="bold", size=9)
            top -= 0.45 + height
            _panel(figure, report, sheet, top / total, height / total)
            say("\n".join(note), top - 0.42, size=6.5)
            top -= 0.45 + _LINE * len(note)
        say("\n".join(footer), top, size=6.5)
    return figure


def _panel(figure: Figure, report: Report, sheet: Sheet, bottom: float, height: float) -> None:
    rows = sheet.rows
    labels = [one_line(" · ".join(row.values)) or "(fires)" for row in rows]
    labels = [label if len(label) <= 100 else f"{label[:99]}…" for label in labels]
    left = min(_LETTER * max(map(len, labels)), 3.2) + 0.3
    labels = [textwrap.fill(label, 56) for label in labels]
    axes = figure.add_axes((left / _WIDTH, bottom, (_WIDTH - left - 1.3) / _WIDTH, height))
    axes.axvline(0, color="#9aa0a6", linewidth=0.8)
    for at, source in enumerate(report.sources):
        shift = 0.36 * (at - (sheet.models - 1) / 2)
        points = [(n + shift, shown) for n, row in enumerate(rows) if (shown := row.shown[at])]
        spans = [(y, *shown.interval) for y, shown in points if shown.interval]
        if spans:
            heights, lows, highs = zip(*spans, strict=True)
            axes.hlines(heights, lows, highs, colors=_COLOURS[at], linewidth=1.2)
        xs, ys = [shown.value for _, shown in points], [y for y, _ in points]
        axes.plot(xs, ys, "os"[at], color=_COLOURS[at], markersize=4, label=one_line(source.place))
        for n, row in enumerate(rows):
            if cell := row.cells[at]:
                said = counts(cell) + ", undetermined" * (cell.shown is None)
                place = axes.get_yaxis_transform()
                axes.text(1.02, n + shift, said.strip(", "), transform=place, va="center", size=6.5)
    axes.set_yticks(range(len(rows)), labels)
    axes.set_ylim(len(rows) - 0.25, -0.75)
    axes.xaxis.set_major_locator(MaxNLocator(6))
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.set_xlabel(f"{'Effect' if sheet.is_study else 'Weight'} in log odds, with 95% interval")
    if any(cell and cell.weight.support for row in rows for cell in row.cells):
        is_counted = any(cell and cell.weight.chosen for row in rows for cell in row.cells)
        heading = "antecedent / support" if is_counted else "support"
        axes.text(1.02, 1, heading, transform=axes.transAxes, va="bottom", size=6.5, color="#555")
    if report.compares:
        names = [one_line(source.place) for source in report.sources]
        axes.legend(
            axes.lines[1:], names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False
        )


def _drawn(report: Report) -> list[Sheet]:
    if not (sheets := [sheet for sheet in report.sheets if sheet.rows and not sheet.is_hard]):
        raise UsageError("There is no weight to plot. Lower --min-support, or name other formulas.")
    return sheets


def picture(report: Report) -> Figure:
    """All the sheets in one figure. Where they are many, each is cut shorter."""
    sheets = _drawn(report)
    most = _MOST_IN_PICTURE if report.whole or report.named else MOST_ROWS
    return forest(report, sheets, max(min(most, _MOST_IN_PICTURE // len(sheets)), 3))


def saved(figure: Figure, style: str) -> bytes:
    with _styled():
        dots = min(200, 60_000 // int(figure.get_figheight() + 1))
        metadata = {"Date": None} if style == "svg" else None
        figure.savefig(out := io.BytesIO(), format=style, dpi=dots, metadata=metadata)
    return out.getvalue()


def written(report: Report, style: str) -> bytes:
    """A PDF has a page for each sheet."""
    if style != "pdf":
        return saved(picture(report), style)
    limit = _MOST_IN_PICTURE if report.whole or report.named else MOST_ROWS
    sheets, out = _drawn(report), io.BytesIO()
    with _styled(), PdfPages(out, metadata={"CreationDate": None}) as pages:
        for sheet in sheets:
            pages.savefig(forest(report, [sheet], limit))
    return out.getvalue()
