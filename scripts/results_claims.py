"""The talk's claims against the measured figures. Every verdict is computed."""

from collections.abc import Callable, Mapping, Sequence

from mlncoref.eval.matching.words import RELATIVE
from mlncoref.eval.metrics.resampling import Difference
from mlncoref.eval.report.published import ANIMACY_WEIGHTS, NAME_TYPE_WEIGHTS
from mlncoref.eval.report.scores import POOLED, Figures
from mlncoref.mln.network import Weight
from mlncoref.render.tabulation import NOTHING, Table

YES, NO, OPEN, UNTESTED = "yes", "no", "not shown", "not annotated"
ENOUGH = 0.05  # a gain on relatives below this leaves "most recent" good enough

_BY_SIGN = {1: YES, -1: NO, 0: OPEN}
_GENDERS = {"Masc": "m", "Fem": "f", "Neut": "n"}

Weights = Mapping[tuple[str, ...], Weight]


def _difference(found: Figures, first: str, second: str, measure: str) -> Difference:
    pair = next(x for x in found["differences"] if (x["first"], x["second"]) == (first, second))
    return Difference(**pair["measures"][measure])


def _better(first: str, second: str) -> Callable[[Figures], str]:
    def verdict(found: Figures) -> str:
        measure = "Success" if found["people_only"] else "ARCS F1"
        return _BY_SIGN[_difference(found, first, second, f"{measure} {POOLED}").sign]

    return verdict


def _masculine_is_easier(found: Figures) -> str:
    measures = found["masculine_less_feminine_and_plural"]
    return _BY_SIGN[Difference(**measures["success" if found["people_only"] else "arcs"]).sign]


def _most_recent_is_enough(found: Figures) -> str:
    if RELATIVE not in found["annotated"]:
        return UNTESTED
    gain = _difference(found, "mln", "recent", f"Success {RELATIVE}")
    if gain.sign > 0:
        return NO
    return YES if gain.interval and gain.interval[1] < ENOUGH else OPEN


CLAIMS: Mapping[str, Callable[[Figures], str]] = {
    "The MLN is better than TiMBL": _better("mln", "timbl"),
    "TiMBL is better than rules": _better("timbl", "rules"),
    "The MLN is better than rules": _better("mln", "rules"),
    "NE type helps": _better("mln", "without ne_type"),
    "Animacy helps": _better("mln", "without animacy"),
    "Masculine is easier than feminine and plural": _masculine_is_easier,
    "Most recent is enough for relatives": _most_recent_is_enough,
    "Entity-mention is better than mention-pair": _better("mln", "mention-pair"),
}


def overall(verdicts: Sequence[str]) -> str:
    tested = set(verdicts) - {UNTESTED}
    if {YES, NO} <= tested:
        return "Depends on the corpus"
    if YES in tested:
        return "Borne out in part" if OPEN in tested else "Borne out"
    if NO in tested:
        return "Contradicted in part" if OPEN in tested else "Contradicted"
    return "Not shown"


def claim_table(corpora: Mapping[str, Figures]) -> Table:
    rows = []
    for claim, verdict in CLAIMS.items():
        verdicts = [verdict(found) for found in corpora.values()]
        rows.append([claim, *verdicts, overall(verdicts)])
    note = (
        "Yes and no: the 95% interval of the difference leaves out zero and, between two systems, "
        "p is below 0.05. Not shown: the data cannot tell, which is no evidence against the claim. "
        f"The measure is ARCS F1 on {POOLED}; on DROC, which annotates people only, it is success, "
        "and animacy has an easy task. "
        "Most recent is enough if the MLN's gain in success on relatives is not significant, and "
        f"its interval stays under {100 * ENOUGH:.0f} points."
    )
    return Table("", ["Claim", *corpora, "Verdict"], rows, note, len(corpora) + 2)


def _cell(weight: Weight | None) -> str:
    return f"{weight.value:+z.2f} ± {weight.error or 0:.2f}" if weight else NOTHING


def _compared(ours: float | None, theirs: float | None) -> list[str]:
    if theirs is None:
        return [NOTHING, NOTHING]
    return [f"{theirs:+.2f}", NOTHING if ours is None else YES if ours * theirs > 0 else NO]


def _agreement(rows: Sequence[Sequence[str]]) -> str:
    """Of rows that start with two labels and end with whether the signs agree."""
    same, other = ([" ".join(row[:2]) for row in rows if row[-1] == word] for word in (YES, NO))
    said = f"The signs agree in {len(same)} of the {len(same) + len(other)} cases that both have"
    return f"{said}, and differ for {', '.join(other)}." if other else f"{said}."


def name_type_table(weights: Weights) -> Table:
    rows = []
    for pos, published in NAME_TYPE_WEIGHTS.items():
        for name_type, theirs in published.items():
            ours = weights.get((pos, name_type))
            support = str(ours.support) if ours else NOTHING
            compared = _compared(ours.value if ours else None, theirs)
            rows.append([pos, name_type, _cell(ours), support, *compared])
    note = f"{_agreement(rows)} spaCy has no GPE: it counts such names under LOC."
    columns = ["Pronoun", "NE type", "Weight", "Support", "Published", "Same sign"]
    return Table("NE type × POS", columns, rows, note, 2)


def animacy_table(weights: Weights) -> Table:
    rows = []
    for pos, published in ANIMACY_WEIGHTS.items():
        for gender in (*_GENDERS, "Plur"):
            animate, inanimate = (weights.get((x, gender, pos)) for x in ("Animate", "Inanimate"))
            if not animate and not inanimate:
                continue
            lead = animate.value - inanimate.value if animate and inanimate else None
            theirs = published.get("*" if pos == "PPOSAT" else _GENDERS.get(gender, "*"))
            rows.append([pos, gender, _cell(animate), _cell(inanimate), *_compared(lead, theirs)])
    note = (
        f"{_agreement(rows)} In the talk, inanimate always has the opposite weight of animate, so "
        "its sign is compared with that of our difference between the two. Its gender * is taken "
        "for the plural, and for every possessive."
    )
    columns = ["Pronoun", "Gender", "Animate", "Inanimate", "Published, animate", "Same sign"]
    return Table("Animacy × gender × POS", columns, rows, note, 2)


def distance_table(weights: Weights) -> Table:
    distances = sorted({key[0] for key in weights}, key=lambda name: (name.startswith("13"), name))
    rows = [[d, *(_cell(weights.get((d, flag))) for flag in ("yes", "no"))] for d in distances]
    keys = [(distance, flag) for flag in ("yes", "no") for distance in "01"]
    note = "The talk prints no weights for this formula."
    if all(key in weights for key in keys):
        near, far, plain_near, plain_far = (weights[key].value for key in keys)
        agrees = "agrees" if near - far > plain_near - plain_far else "disagrees"
        note += (
            " It expects a connector to pull a pronoun towards its own sentence. Here the own "
            f"sentence leads the one before by {near - far:+.2f} with a connector and by "
            f"{plain_near - plain_far:+.2f} without, which {agrees} with that in direction."
        )
    columns = ["Sentences back", "With a connector", "Without"]
    return Table("Sentence distance × connector", columns, rows, note)
