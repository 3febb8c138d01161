"""A system's tallies as plain figures, ready for JSON, and those figures as tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlncoref.eval.matching.words import TALK_LEMMAS, THIRD_PERSON
from mlncoref.eval.metrics import arcs, resampling
from mlncoref.eval.metrics.tally import ANCHOR_PARTS, MEASURES, Measure, Tally, by_mention
from mlncoref.render.tabulation import NOTHING, Figure, Table, percent

Figures = dict[str, Any]

POOLED = "er+sie+sein+ihr"
COLUMNS = {**{lemma: (lemma,) for lemma in TALK_LEMMAS}, POOLED: THIRD_PERSON}
LABELS = {
    "mentions": "Mentions",
    "mor": "Mention overlap",
    "muc": "MUC",
    "bcub": "B³",
    "ceafe": "CEAF-e",
    "conll": "CoNLL mean",
    "ceafm": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
    "arcs_immediate": "ARCS immediate",
    "arcs_inferred": "ARCS inferred",
    "arcs_anchor": "ARCS anchor",
}
INTERVALS = "In brackets: the 95% bootstrap interval over documents."
PAIRED = (
    "In brackets: the 95% paired bootstrap interval over documents. "
    "p: two-sided randomisation test, not corrected for the number of tests."
)


def figures(measure: Measure, tallies: Sequence[Tally], *, interval: bool = True) -> Figures:
    found: Figures = measure.of(tallies)._asdict()
    return found | ({"interval": resampling.interval(measure, tallies)} if interval else {})


def _arcs(measure: Measure, tallies: Sequence[Tally], *, interval: bool = False) -> Figures:
    counts = dict(zip(arcs.OUTCOMES, measure.total(tallies), strict=True))
    return figures(measure, tallies, interval=interval) | counts


def _success(measure: Measure, tallies: Sequence[Tally], *, interval: bool = False) -> Figures:
    total = measure.total(tallies)
    found = {"rate": measure.score(total).recall, "successes": total[0], "anaphors": sum(total)}
    return found | ({"interval": resampling.interval(measure, tallies)} if interval else {})


def of_lemmas(tallies: Sequence[Tally], lemmas: Sequence[str], interval: bool = True) -> Figures:
    """The talk's two measures."""
    return {
        "arcs": _arcs(by_mention("inferred", lemmas=lemmas), tallies, interval=interval),
        "success": _success(by_mention("success", lemmas=lemmas), tallies, interval=interval),
    }


def pronouns(tallies: Sequence[Tally], *, interval: bool = True) -> Figures:
    """For the talk's five pronouns, and for the first four together."""
    return {name: of_lemmas(tallies, lemmas, interval) for name, lemmas in COLUMNS.items()}


def everything(tallies: Sequence[Tally], *, corefud: bool = False) -> Figures:
    """Every metric, with ARCS and success broken down by part of speech and by lemma.

    The two reference scorers differ on BLANC where the key has only links, or only non-links.
    """
    measures = MEASURES | ({"blanc": MEASURES["blanc_corefud"]} if corefud else {})
    found = {name: figures(measures[name], tallies) for name in LABELS}
    found["arcs_anchor"] |= {
        name: figures(measure, tallies, interval=False) for name, measure in ANCHOR_PARTS.items()
    }
    groups = {group for tally in tallies for each in tally.outcomes.values() for group in each}
    tags, lemmas = sorted({pos for pos, _ in groups}), sorted({lemma for _, lemma in groups} - {""})
    for name, describe in (
        ("arcs_immediate", _arcs),
        ("arcs_inferred", _arcs),
        ("success", _success),
    ):
        variant = name.removeprefix("arcs_")
        found[name] = describe(by_mention(variant), tallies, interval=True) | {
            "by_pos": {pos: describe(by_mention(variant, pos=pos), tallies) for pos in tags},
            "by_lemma": {x: describe(by_mention(variant, lemmas=[x]), tallies) for x in lemmas},
        }
    return found | {"pronouns": pronouns(tallies)}


def differences(first: Sequence[Tally], second: Sequence[Tally]) -> Figures:
    """The first system less the second, with a paired test, for the chains and each pronoun."""
    measures = {name: MEASURES[name] for name in ("conll", "lea", "arcs_inferred")}
    for column, lemmas in COLUMNS.items():
        measures[f"ARCS F1 {column}"] = by_mention("inferred", lemmas=lemmas)
        measures[f"Success {column}"] = by_mention("success", lemmas=lemmas)
    return {
        name: resampling.compare(measure, first, second)._asdict()
        for name, measure in measures.items()
        if any(measure.total([*first, *second]))
    }


def arcs_cell(found: Figures) -> str:
    """The F1, or a dash where the key has no such mention."""
    counted = found["tp"] + found["wl"] + found["fn"]
    return percent(found["f1"], found.get("interval")) if counted else NOTHING


def success_cell(found: Figures) -> str:
    return percent(found["rate"], found.get("interval")) if found["anaphors"] else NOTHING


def metric_table(found: Figures, title: str = "Coreference") -> Table:
    rows = [
        [label, percent(x["recall"]), percent(x["precision"]), percent(x["f1"], x["interval"])]
        for label, x in ((label, found[name]) for name, label in LABELS.items())
    ]
    note = INTERVALS if found["conll"]["interval"] else ""
    return Table(title, ["", "Recall", "Precision", "F1"], rows, note)


def breakdown_tables(found: Figures) -> list[Table]:
    tables = []
    for by, title in (("by_pos", "By part of speech"), ("by_lemma", "By lemma")):
        rows = []
        for name, success in found["success"][by].items():
            inferred = found["arcs_inferred"][by][name]
            rows.append(
                [
                    *(name, str(success["anaphors"]), success_cell(success)),
                    *(percent(inferred[part]) for part in ("recall", "precision", "f1")),
                    percent(found["arcs_immediate"][by][name]["f1"]),
                ]
            )
        columns = ["", "Anaphors", "Success", "Inferred R", "Inferred P", "Inferred F1"]
        tables += [Table(title, [*columns, "Immediate F1"], rows)] if rows else []
    return tables


def pronoun_table(found: Figures, title: str = "Pronouns") -> Table:
    rows = [
        [
            *(name, str(x["success"]["anaphors"]), success_cell(x["success"])),
            *(percent(x["arcs"]["recall"]), percent(x["arcs"]["precision"]), arcs_cell(x["arcs"])),
        ]
        for name, x in found.items()
        if x["success"]["anaphors"]
    ]
    return Table(title, ["", "Anaphors", "Success", "ARCS R", "ARCS P", "ARCS F1"], rows)


def p_cell(p: float | None) -> str:
    return NOTHING if p is None else Figure(p, ".3f")


def difference_table(found: Mapping[str, Figures], first: str, second: str) -> Table:
    rows = [
        [LABELS.get(name, name), percent(x["value"], x["interval"], "+"), p_cell(x["p"])]
        for name, x in found.items()
    ]
    return Table(f"{first} less {second}", ["", "Difference", "p"], rows, PAIRED)
