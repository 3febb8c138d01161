"""A sheet as a bar chart, a heat map or a mosaic, in HTML and SVG. Colours come from classes."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from mlncoref.mln.language.formula import Key
from mlncoref.mln.network import Weight
from mlncoref.render.markup import escape
from mlncoref.render.view import one_line
from mlncoref.weights.sheets import Z_95, Row, Sheet, is_clear, natural
from mlncoref.weights.tables import signed

STEPS = (0.05, 0.15, 0.3, 0.6, 1.0, 2.0)  # the weights at which a shade gives way to a darker one
MOST_COLUMNS, MOST_LINES, MOST_BARS = 16, 60, 30
TILES_ACROSS, TILE = 48, 14

Pick = Callable[[Row], Weight | None]


def words(text: str) -> str:
    return escape(one_line(text))


def chart(sheet: Sheet) -> str:
    if not sheet.rows:
        return ""
    if sheet.is_block:
        return _panels(sheet, lambda pick: _mosaic(sheet, pick))
    across = _across(sheet)
    if across is None:
        return _bars(sheet)
    return _panels(sheet, lambda pick: _heat_map(sheet, across, pick))


def scale() -> str:
    """The key to the shades."""
    shown = [*(-step for step in reversed(STEPS)), 0.0, *STEPS]
    cells = (f'<span class="{_shade(at)}">{f"{at:+g}" if at else 0}</span>' for at in shown)
    return f'<p class="scale">{"".join(cells)}</p>'


def _shade(value: float) -> str:
    depth = sum(abs(value) >= step for step in STEPS)
    return f"{'up' if value > 0 else 'down'}{depth}" if depth else "flat"


def _told(values: Key, weight: Weight) -> str:
    error = "" if weight.error is None else f", error {weight.error:.3f}"
    support = f", support {weight.support:,}" if weight.support else ""
    return words(f"{' '.join(values)}: {signed(weight.value)}{error}{support}")


def _panels(sheet: Sheet, draw: Callable[[Pick], str]) -> str:
    picks: dict[str, Pick] = {"": lambda row: row.weights[0]}
    if sheet.models > 1:
        picks = {"A": picks[""], "B": lambda row: row.weights[1], "A − B": lambda r: r.difference}
    return "".join(
        f"<figure>{label and f'<figcaption>{label}</figcaption>'}{draw(pick)}</figure>"
        for label, pick in picks.items()
        if any(map(pick, sheet.rows))
    )


def _without(values: Key, at: int) -> Key:
    return values[:at] + values[at + 1 :]


def _distinct(keys: Iterable[Key]) -> list[Key]:
    return sorted(set(keys), key=lambda key: (natural(key), key))


def _across(sheet: Sheet) -> int | None:
    """The slot whose values head a heat map's columns, or None if no heat map fits."""
    if len(sheet.columns) < 2:
        return None
    fitting = [
        (lines, at)
        for at in range(len(sheet.columns))
        if 1 < len({row.values[at] for row in sheet.rows}) <= MOST_COLUMNS
        and (lines := len({_without(row.values, at) for row in sheet.rows})) <= MOST_LINES
    ]
    # The candidate's values go across, since weights compare only for the same pronoun.
    return min(fitting, key=lambda each: (each[1] < sheet.groups, each))[1] if fitting else None


def _heads(values: Iterable[str], scope: str) -> str:
    return "".join(f'<th scope="{scope}">{words(value)}</th>' for value in values)


def _heat_map(sheet: Sheet, across: int, pick: Pick) -> str:
    tops = _distinct((row.values[across],) for row in sheet.rows)
    weights = {row.values: pick(row) for row in sheet.rows}

    def cell(values: Key) -> str:
        weight = weights.get(values)
        if weight is None:
            return "<td></td>"
        return (
            f'<td class="{_shade(weight.value)}{" clear" * is_clear(weight)}" '
            f'title="{_told(values, weight)}">{signed(weight.value, 2)}</td>'
        )

    lines = "\n".join(
        f"<tr>{_heads(side, 'row')}"
        + "".join(cell(side[:across] + top + side[across:]) for top in tops)
        + "</tr>"
        for side in _distinct(_without(values, across) for values in weights)
    )
    names = "".join(
        f'<th class="slot" rowspan="2">{words(name)}</th>'
        for name in _without(sheet.columns, across)
    )
    return (
        f'<table class="heat"><thead><tr>{names}<th class="slot across" colspan="{len(tops)}">'
        f"{words(sheet.columns[across])}</th></tr><tr>{_heads((top for (top,) in tops), 'col')}"
        f"</tr></thead>\n<tbody>{lines}</tbody></table>"
    )


def _bars(sheet: Sheet) -> str:
    rows = sheet.strongest(MOST_BARS).rows
    if sum(row.values[-1][:1].isdigit() for row in rows if row.values) > len(rows) / 2:
        rows = tuple(sorted(rows, key=lambda row: natural(row.values)))  # distances and ranks
    reach = max(abs(w.value) + Z_95 * (w.error or 0) for row in rows for w in row.known) or 1
    lines = "\n".join(
        f'<tr>{_heads(row.values, "row")}<td><svg role="img" aria-label="bar" width="320" '
        f'height="{8 + 14 * sheet.models}"><path class="axis" d="M160 0v40"/>'
        f"{''.join(_bar(row, 155 / reach))}</svg></td>"
        + "".join(
            f'<td class="{"clear" * is_clear(weight)}">{signed(weight.value, 2) if weight else ""}'
            "</td>"
            for weight in row.weights
        )
        + "</tr>"
        for row in rows
    )
    figures = ['<th class="slot">weight</th>']
    if sheet.models > 1:
        figures = ['<th class="slot first">A</th>', '<th class="slot second">B</th>']
    names = "".join(f'<th class="slot">{words(name)}</th>' for name in sheet.columns)
    cut = len(rows) < len(sheet.rows)
    caption = f"<figcaption>The {len(rows)} strongest of {len(sheet.rows):,}</figcaption>" * cut
    return (
        f'<figure>{caption}<table class="bars"><thead><tr>{names}<td></td>{"".join(figures)}</tr>'
        f"</thead>\n<tbody>{lines}</tbody></table></figure>"
    )


def _bar(row: Row, pixels: float) -> Iterator[str]:
    for at, weight in enumerate(row.weights):
        if weight is None:
            continue
        end, top = 160 + weight.value * pixels, 4 + 14 * at
        kind = "up4" if weight.value > 0 else "down4"
        if len(row.weights) > 1:
            kind = ("first", "second")[at]
        yield (
            f'<rect class="{kind}" x="{min(end, 160):.1f}" y="{top}" width="{abs(end - 160):.1f}" '
            f'height="13"><title>{_told(row.values, weight)}</title></rect>'
        )
        if half := Z_95 * (weight.error or 0) * pixels:
            yield f'<path class="interval" d="M{end - half:.1f} {top + 6.5}h{2 * half:.1f}"/>'


def _mosaic(sheet: Sheet, pick: Pick) -> str:
    """A tile for each dimension, in the predicate's order."""
    names = [last for _, last in sheet.template.dimensions]
    # Names such as L1H1, L1H2 and so on get a line for each first number.
    run = sum(natural(name)[0][:2] == natural(names[0])[0][:2] for name in names)
    across = run if 1 < run < TILES_ACROSS else TILES_ACROSS
    places = {name: divmod(at, across) for at, name in enumerate(names)}
    width, height = TILE * across, TILE * math.ceil(len(names) / across)
    order = f"{names[0][0]} to {names[-1][0]}, {across} to a line"
    out = []
    ordered = sorted(sheet.rows, key=lambda row: (natural(row.values[:-1]), row.values[:-1]))
    for group, rows in groupby(ordered, lambda row: row.values[:-1]):
        tiles = "".join(
            _tile(row.values, weight, *places[row.values[-1:]])
            for row in rows
            if (weight := pick(row))
        )
        if tiles:
            label = words(" ".join([*group, order]))
            out.append(
                f'<p class="group">{label}</p><svg role="img" width="{width}" '
                f'height="{height}" aria-label="A tile for each dimension">{tiles}</svg>'
            )
    return "\n".join(out)


def _tile(values: Key, weight: Weight, line: int, column: int) -> str:
    return (
        f'<rect class="{_shade(weight.value)}" x="{TILE * column}" y="{TILE * line}" '
        f'width="{TILE - 1}" height="{TILE - 1}"><title>{_told(values, weight)}</title></rect>'
    )
