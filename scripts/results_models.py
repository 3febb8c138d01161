"""The tables and the plot of the shipped models."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from mlncoref.eval.metrics import calibration
from mlncoref.eval.report.scores import POOLED, Figures, p_cell
from mlncoref.render.tabulation import NOTHING, Table, percent


def _f1(found: Figures | None) -> str:
    return percent(found["f1"]) if found and (found["f1"] or found.get("fn")) else NOTHING


def headline_table(name: str, runs: Mapping[tuple[str, str], Figures]) -> Table:
    """A row for each text and model. A column without any figure is left out."""
    header = [name, "Model", "Anaphors", "Success", "F1", "es F1", "CoNLL"]
    header += ["CoNLL, no relatives or reflexives", "CoNLL, annotated mentions"]
    header += ["Calibration error", "The same, nouns"]
    rows = [
        [
            *(*labels, f"{x['pronouns']['success']['anaphors']:,}"),
            percent(x["pronouns"]["success"]["rate"]),
            *map(_f1, (x["pronouns"]["arcs"], x["es"]["arcs"], x["conll"])),
            *map(_f1, (x["conll_without_relatives_and_reflexives"], x["conll_on_annotated"])),
            *(p_cell(x["calibration_error"][group]) for group in (POOLED, "nouns")),
        ]
        for labels, x in runs.items()
    ]
    columns = (x for x in zip(header, *rows, strict=True) if set(x[1:]) != {NOTHING})
    kept, *cells = zip(*columns, strict=True)
    return Table("", kept, cells, labels=2)


def adapting_table(runs: Sequence[Figures]) -> Table:
    rows = [
        [str(x["documents"]), f"{x['tokens']:,}", *map(percent, x["same"] + x["elsewhere"])]
        for x in runs
    ]
    measures = [
        f"{text}, {x}" for text in ("PCC", "ParCorFull") for x in ("success", "F1", "CoNLL")
    ]
    return Table("", ["Documents", "Tokens", *measures], rows)


def reliability(models: Mapping[str, Sequence[Figures]], path: Path) -> None:
    """Each model's runs are pooled."""
    axes = Figure((4.5, 4.4), layout="constrained").subplots()
    axes.plot([0, 1], [0, 1], "--", color="#777", linewidth=1)
    for (name, runs), colour in zip(models.items(), ("#0072b2", "#d55e00"), strict=False):
        bins = (each for run in runs for each in run["calibration"]["all pronouns"]["bins"])
        pooled = calibration.pooled(calibration.Bin(**each) for each in bins)
        sizes, given, right = zip(*pooled, strict=True)
        axes.plot(given, right, color=colour, label=name)
        axes.scatter(given, right, [400 * size / max(sizes) for size in sizes], colour, alpha=0.7)
    axes.set(xlabel="Probability given", ylabel="Share of right answers")
    if models:
        axes.legend(frameon=False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mlncoref"}):
        axes.figure.savefig(path, metadata={"Date": None})
