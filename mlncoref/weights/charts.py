"""A sheet on the page: a heat map, a mosaic or a forest plot. Shades come from classes."""

from collections.abc import Callable, Iterable
from itertools import groupby

from lxml import etree

from mlncoref.render.markup import escape
from mlncoref.render.view import one_line
from mlncoref.weights import plots
from mlncoref.weights.report import Report
from mlncoref.weights.sheets import Row, Sheet, Shown, natural, without
from mlncoref.weights.tables import counts, signed

STEPS = (0.05, 0.15, 0.3, 0.6, 1.0, 2.0)  # the weights at which a shade gives way to a darker one
TILES_ACROSS = 48


def words(text: str) -> str:
    return escape(one_line(text))


def chart(sheet: Sheet, report: Report) -> str:
    if not sheet.rows or sheet.is_hard:
        return ""
    if sheet.is_block:
        return _panels(sheet, report, lambda model: _mosaic(sheet, model))
    across = sheet.across()
    if across is None:
        return f"<figure>{_forest(sheet, report)}</figure>"
    return _panels(sheet, report, lambda model: _heat_map(sheet, across, model))


def scale() -> str:
    """The key to the shades."""
    shown = [*(-step for step in reversed(STEPS)), 0.0, *STEPS]
    cells = (f'<span class="{_shade(at)}">{f"{at:+g}" if at else 0}</span>' for at in shown)
    return f'<p class="scale">{"".join(cells)}</p>'


def _forest(sheet: Sheet, report: Report) -> str:
    """The page's policy allows no inline style, so styles become attributes."""
    figure = plots.forest(report, [sheet], plots.MOST_ROWS, captions=False)
    root = etree.fromstring(plots.saved(figure, "svg"))
    etree.strip_elements(root, "{*}style", "{*}metadata", etree.Comment)
    for element in root.iter():
        for rule in filter(None, str(element.attrib.pop("style", "")).split(";")):
            element.set(*(part.strip() for part in rule.split(":", 1)))
        if element.tag.endswith("}g"):
            element.attrib.pop("id", "")
    return str(etree.tostring(root, encoding="unicode"))


def _shade(value: float) -> str:
    depth = sum(abs(value) >= step for step in STEPS)
    return f"{'up' if value > 0 else 'down'}{depth}" if depth else "flat"


def _pick(row: Row, model: int) -> Shown | None:
    """Past the last model comes their difference."""
    return row.shown[model] if model < len(row.cells) else row.difference


def _panels(sheet: Sheet, report: Report, draw: Callable[[int], str]) -> str:
    names = [words(source.place) for source in report.sources]
    labels = [*names, " − ".join(names)] if report.compares else [""]
    return "".join(
        f"<figure>{label and f'<figcaption>{label}</figcaption>'}{draw(model)}</figure>"
        for model, label in enumerate(labels)
        if any(_pick(row, model) for row in sheet.rows)
    )


def _cell(row: Row | None, model: int, is_written: bool = True) -> str:
    if not row or not (shown := _pick(row, model)):
        return "<td></td>"
    told = [f"{' '.join(row.values)}: {signed(shown.value)}"]
    told += [f"error {shown.error:.3f}"] if shown.error else []
    told += [counts(cell) for cell in row.cells[model : model + 1] if cell]
    return (
        f'<td class="{_shade(shown.value)}{" clear" * shown.is_clear}" '
        f'title="{words(", ".join(filter(None, told)))}">{signed(shown.value, 2) * is_written}</td>'
    )


def _heads(values: Iterable[str], scope: str) -> str:
    return "".join(f'<th scope="{scope}">{words(value)}</th>' for value in values)


def _heat_map(sheet: Sheet, across: int, model: int) -> str:
    tops, grid = sheet.grid(across)
    lines = "\n".join(
        f"<tr>{_heads(side, 'row')}{''.join(_cell(row, model) for row in rows)}</tr>"
        for side, rows in grid.items()
    )
    names = "".join(
        f'<th class="slot" rowspan="2">{words(name)}</th>'
        for name in without(sheet.columns, across)
    )
    return (
        f'<table class="heat"><thead><tr>{names}<th class="slot across" colspan="{len(tops)}">'
        f"{words(sheet.columns[across])}</th></tr><tr>{_heads(tops, 'col')}"
        f"</tr></thead>\n<tbody>{lines}</tbody></table>"
    )


def _mosaic(sheet: Sheet, model: int) -> str:
    """A tile for each dimension, in the predicate's order."""
    names = sheet.dimensions
    # Names such as L1H1, L1H2 and so on get a line for each first number.
    run = sum(natural(name)[0][:2] == natural(names[0])[0][:2] for name in names)
    across = run if 1 < run < TILES_ACROSS else TILES_ACROSS
    out = []
    ordered = sorted(sheet.rows, key=lambda row: (natural(row.values[:-1]), row.values[:-1]))
    for group, members in groupby(ordered, lambda row: row.values[:-1]):
        rows = {row.values[-1:]: row for row in members}
        tiles = [_cell(rows.get(name), model, is_written=False) for name in names]
        lines = ("".join(tiles[at : at + across]) for at in range(0, len(tiles), across))
        label = words(" ".join([*group, f"{names[0][0]} to {names[-1][0]}, {across} to a line"]))
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        out.append(f'<p class="group">{label}</p><table class="tiles">{body}</table>')
    return "\n".join(out)
