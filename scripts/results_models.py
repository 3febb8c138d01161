"""The tables of the shipped models."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mlncoref.eval.metrics import calibration
from mlncoref.eval.report.scores import POOLED, Figures
from mlncoref.render.tabulation import NOTHING, Table, percent

Systems = Mapping[str, Figures]

PEERS = {"corzu": "CorZu", "coreferee": "Coreferee"}
GENRES = {
    "pcc": "Commentaries (PCC)",
    "news": "News (ParCorFull)",
    "talks": "Talks (ParCorFull)",
    "droc": "Novels (DROC)",
    "gerdracor": "Plays (GerDraCor)",
}
SCORERS = {
    "outside": "Outside",
    "score": "mlncoref score",
    "pruned": "Outside, no relatives",
    "evaluate": "mlncoref evaluate",
}
TOLERANCE = 2.0  # points between the two scorers


def curve(model: Figures, group: str = "all pronouns") -> list[calibration.Bin]:
    """The calibration on PCC and ParCorFull together."""
    corpora = (model[corpus]["calibration"][group] for corpus in ("pcc", "parcorfull"))
    return calibration.pooled(calibration.Bin(**x) for each in corpora for x in each["bins"])


class Target(NamedTuple):
    label: str
    read: Callable[[Figures], float]
    wanted: tuple[float, float]  # for de and de-fast
    style: str = ".1f"
    sign: int = 1  # -1 where less is better


def _outside(gold: str, row: str, measure: str) -> Callable[[Figures], float]:
    return lambda model: float(model["outside"][gold][row][measure])


def _error(group: str) -> Callable[[Figures], float]:
    return lambda model: calibration.expected_error(curve(model, group)) or 0.0


TARGETS = (
    Target("PCC, success", _outside("pcc", "headline", "success"), (87, 76)),
    Target("PCC, F1", _outside("pcc", "headline", "f1"), (86, 74)),
    Target("ParCorFull, success", _outside("parcorfull", "headline", "success"), (87, 75)),
    Target("ParCorFull, F1", _outside("parcorfull", "headline", "f1"), (78, 60)),
    Target(
        "ParCorFull, relatives, success", _outside("parcorfull", "relative", "success"), (85, 82)
    ),
    Target("ParCorFull, es, F1", _outside("parcorfull", "es", "f1"), (55, 30)),
    Target("DROC, success", _outside("droc", "headline", "success"), (86, 79)),
    Target("DROC, recall", _outside("droc", "headline", "recall"), (72, 58)),
    Target("Short test cases passed", lambda model: float(model["cases"][0]), (41, 36), ".0f"),
    Target(
        "PCC, CoNLL F1",
        lambda model: float(100 * model["pcc"]["systems"]["mln"]["conll"]["f1"]),
        (60, 55),
    ),
    Target("Calibration error, all pronouns", _error("all pronouns"), (0.05, 0.05), ".3f", -1),
    Target(f"Calibration error, {POOLED}", _error(POOLED), (0.05, 0.05), ".3f", -1),
)


def target_table(models: Systems) -> Table:
    rows = [[target.label] for target in TARGETS]
    notes = []
    for name, model in models.items():
        met = 0
        for row, target in zip(rows, TARGETS, strict=True):
            value, wanted = target.read(model), target.wanted[name == "de-fast"]
            met += (is_met := target.sign * (value - wanted) >= 0)
            row += f"{value:{target.style}}", f"{wanted:g}, {'met' if is_met else 'missed'}"
        notes.append(f"{name} meets {met} of these {len(TARGETS)} targets.")
    cases = next(iter(models.values()))["cases"][1]
    notes.append(
        f"The {cases} short test cases are model-labelled. CoNLL F1 (heads, no singletons) and the "
        "calibration errors are from mlncoref evaluate, which leaves out what a corpus does not "
        "annotate."
    )
    columns = [column for name in models for column in (name, "Target")]
    return Table("Against the project's targets", ["", *columns], rows, " ".join(notes))


def _outside_table(
    title: str, models: Systems, cells: Mapping[str, tuple[str, str]], note: str
) -> Table:
    rows = []
    for label, (gold, pronoun) in cells.items():
        found = [model["outside"][gold][pronoun] for model in models.values()]
        shown = (f"{x['success']:.1f} / {x['recall']:.1f} / {x['f1']:.1f}" for x in found)
        rows.append([label, str(found[0]["anaphors"]), *shown])
    return Table(f"{title}: success / recall / F1", ["", "Anaphors", *models], rows, note)


def genre_table(models: Systems) -> Table:
    note = (
        "DROC annotates people only, the talks are annotated unevenly, and the plays are full of "
        "polite address. All three lower precision, and with it F1, for links that may be right."
    )
    cells = {label: (gold, "headline") for gold, label in GENRES.items()}
    return _outside_table("By genre", models, cells, note)


def pronoun_table(models: Systems) -> Table:
    pronouns = ("er", "sie", "sein", "ihr", "es", "relative", "demonstrative")
    note = "The demonstratives include das for an event, which mlncoref leaves alone."
    cells = {pronoun: ("parcorfull", pronoun) for pronoun in pronouns}
    return _outside_table("By pronoun, on ParCorFull", models, cells, note)


def _scores(found: Figures) -> tuple[float, float]:
    """Success and F1 in percent, from the figures of either scorer."""
    if "pronouns" not in found:
        return found["success"], found["f1"]
    pooled = found["pronouns"][POOLED]
    return 100 * pooled["success"]["rate"], 100 * pooled["arcs"]["f1"]


def _gap(systems: Mapping[str, Systems], one: str, other: str) -> str:
    """The largest difference between two scorers, over both measures and all systems."""
    gap = max(
        abs(a - b)
        for found in systems.values()
        if one in found and other in found
        for a, b in zip(_scores(found[one]), _scores(found[other]), strict=True)
    )
    return f"{gap:.1f} points, which is {'more than' if gap > TOLERANCE else 'within'} two"


def scorer_table(models: Systems, peers: Systems) -> Table:
    systems = {
        name: x["scorers"] | {"evaluate": x["pcc"]["systems"]["mln"]} for name, x in models.items()
    }
    systems |= {name: peers[key] for key, name in PEERS.items() if key in peers}
    rows = []
    for name, found in systems.items():
        shown = [key for key in SCORERS if key in found]
        cells = [" / ".join(f"{x:.1f}" for x in _scores(found[key])) for key in shown]
        cells += [NOTHING] * (len(SCORERS) - len(shown))
        rows.append([name, *cells, " / ".join(percent(x["f1"]) for x in found["conll"].values())])
    note = (
        f"On the same files, mlncoref score and the outside scorer differ by at most "
        f"{_gap(systems, 'score', 'outside')}. mlncoref evaluate differs from the outside scorer "
        f"by at most {_gap(systems, 'evaluate', 'outside')}; once the relatives are taken out, by "
        f"at most {_gap(systems, 'evaluate', 'pruned')}. The CoNLL F1 is by mlncoref score, with "
        "heads and no singletons: first on all mentions, then without relatives and reflexives."
    )
    return Table("PCC: success / F1", ["", *SCORERS.values(), "CoNLL F1"], rows, note)
