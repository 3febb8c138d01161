"""Every weight, with all its digits, for programs: as rows and as JSON."""

import json
from typing import Any

from mlncoref.weights.report import Report
from mlncoref.weights.sheets import Cell, Row

FORMAT_VERSION = 1
_EFFECT = ("effect", "effect_error", "clustered_error", "independent_error", "low", "high", "p")


def _figures(row: Row, report: Report) -> dict[str, object]:
    """The columns of format 1 come first, in their order."""

    def first(cell: Cell | None, prefix: str) -> dict[str, object]:
        weight = cell and cell.weight
        values = (weight.value, weight.error, weight.support) if weight else (None,) * 3
        return {prefix + x: y for x, y in zip(("weight", "error", "support"), values, strict=True)}

    def later(cell: Cell | None, prefix: str) -> dict[str, object]:
        found: dict[str, object] = {
            "antecedent": cell and cell.weight.chosen,
            "net": cell and cell.net,
        }
        if report.is_study:
            effect = cell.effect if cell and cell.shown else None
            found |= zip(_EFFECT, effect or (None,) * len(_EFFECT), strict=False)
        return {prefix + name: value for name, value in found.items()}

    figures = first(row.cells[0], "")
    if report.compares:
        value, error, _ = row.difference or (None, None, None)
        figures |= first(row.cells[1], "other_")
        figures |= {"difference": value and round(value, 9)}
        figures |= {"difference_error": error and round(error, 9)}
    for cell, prefix in zip(row.cells, ("", "other_"), strict=False):
        figures |= later(cell, prefix)
    if report.is_study:
        figures["reference"] = row.reference and ", ".join(row.reference)
    return figures


def as_rows(report: Report) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each weight."""
    width = max((len(sheet.columns) for sheet in report.sheets), default=0)
    slots = [f"{word}_{at}" for at in range(1, width + 1) for word in ("predicate", "value")]
    models = ["model", "other_model"][: len(report.sources)]
    settings = " | ".join(source.settings for source in report.sources)
    rows: list[list[object]] = []
    for sheet in report.sheets:
        names = [*(source.place for source in report.sources), sheet.name]
        for row in sheet.rows:
            words = [word for pair in zip(sheet.columns, row.values, strict=True) for word in pair]
            padding = [None] * (len(slots) - len(words))
            rows.append([*names, *words, *padding, *_figures(row, report).values(), settings])
    figures = _figures(Row((), (None,) * len(models)), report)
    return [*models, "formula", *slots, *figures, "settings"], rows


def as_json(report: Report) -> str:
    content: dict[str, Any] = {"format_version": FORMAT_VERSION}
    for key, (model, place) in zip(("model", "other_model"), report.sources, strict=False):
        content[key] = {"source": place, "digest": model.digest, **model.record}
    content["formulas"] = [
        {
            "name": sheet.name,
            "description": sheet.doc,
            "template": sheet.text,
            "predicates": sheet.columns,
            "net_of": sheet.nested,
            "overlaps": sheet.crossing,
            "weights": [{"values": row.values, **_figures(row, report)} for row in sheet.rows],
        }
        for sheet in report.sheets
    ]
    return json.dumps(content, indent=1) + "\n"
