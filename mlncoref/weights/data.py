"""Every weight, with all its digits, for programs: CSV and JSON."""

import csv
import io
import json
import re
import unicodedata
from typing import Any

from mlncoref.mln.network import Weight
from mlncoref.render.view import one_line
from mlncoref.weights.report import Report
from mlncoref.weights.sheets import Row

FORMAT_VERSION = 1

_INTEGER = re.compile(r"-[0-9]+")


def _figures(row: Row) -> dict[str, float | None]:
    def of(weight: Weight | None, prefix: str) -> dict[str, float | None]:
        return {
            f"{prefix}weight": weight and weight.value,
            f"{prefix}error": weight and weight.error,
            f"{prefix}support": weight and weight.support,
        }

    figures = of(row.weights[0], "")
    if len(row.weights) > 1:
        value, _, error = row.difference or (None, None, None)
        figures |= of(row.weights[1], "other_")
        figures |= {"difference": _rounded(value), "difference_error": _rounded(error)}
    return figures


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 9)


def _inert(text: str) -> str:
    """An apostrophe before whatever a spreadsheet would compute, if it split at semicolons too."""
    if _INTEGER.fullmatch(text):
        return text
    return ";".join(
        "'" * unicodedata.normalize("NFKC", part).lstrip(' "').startswith(tuple("=+-@")) + part
        for part in one_line(text).split(";")
    )


def as_csv(report: Report) -> str:
    """A row for each weight, with a decimal point, as R and pandas read it by default."""
    width = max((len(sheet.columns) for sheet in report.sheets), default=0)
    slots = [f"{word}_{at}" for at in range(1, width + 1) for word in ("predicate", "value")]
    models = ["model", "other_model"][: len(report.sources)]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*models, "formula", *slots, *_figures(Row((), (None,) * len(models)))])
    for sheet in report.sheets:
        names = [*(source.place for source in report.sources), sheet.template.name]
        for row in sheet.rows:
            words = [word for pair in zip(sheet.columns, row.values, strict=True) for word in pair]
            words += [""] * (len(slots) - len(words))
            writer.writerow([*map(_inert, names + words), *_figures(row).values()])
    return out.getvalue()


def as_json(report: Report) -> str:
    content: dict[str, Any] = {"format_version": FORMAT_VERSION}
    for key, (model, place) in zip(("model", "other_model"), report.sources, strict=False):
        content[key] = {"source": place, "digest": model.digest, **model.record}
    content["formulas"] = [
        {
            "name": sheet.template.name,
            "description": sheet.template.doc,
            "template": sheet.template.text,
            "predicates": sheet.columns,
            "weights": [{"values": row.values, **_figures(row)} for row in sheet.rows],
        }
        for sheet in report.sheets
    ]
    return json.dumps(content, indent=1) + "\n"
