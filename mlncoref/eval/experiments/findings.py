"""An experiment's findings as plain figures, ready for JSON."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from mlncoref.document import Document
from mlncoref.eval.experiments import headline
from mlncoref.eval.experiments.runs import MODEL, PAIRWISE, Findings
from mlncoref.eval.matching import words
from mlncoref.eval.metrics import causes, resampling
from mlncoref.eval.metrics.causes import Case
from mlncoref.eval.metrics.consistency import Consistency
from mlncoref.eval.metrics.tally import MEASURES, Tally, by_mention
from mlncoref.eval.report import scores
from mlncoref.eval.report.published import PUBLISHED, SOURCE
from mlncoref.eval.report.scores import Figures

BASELINES = ("recent", "rules", "timbl")  # from the simplest

_KINDS = dict.fromkeys(["sie", "er"], "personal") | dict.fromkeys(["sein", "ihr"], "possessive")
_MASCULINE, _FEMININE_OR_PLURAL = ("er", "sein"), ("sie", "ihr")


def figures(found: Findings) -> Figures:
    """The model's scores as `mlncoref score` gives them, then the comparisons and analyses."""
    tallies, model = found.tallies, found.tallies[MODEL]
    ladder = [name for name in (*BASELINES, MODEL) if name in tallies]
    pairs = [(MODEL, name) for name in tallies if name != MODEL]
    pairs += [(higher, lower) for lower, higher in pairwise(ladder[:-1])]
    result = scores.everything(model) | {
        "documents": len(found.documents),
        "tokens": sum(len(document.tokens) for document in found.documents),
        "annotated": _annotated(found.documents),
        "people_only": any(document.coverage.people_only for document in found.documents),
        "systems": {name: _system(counted) for name, counted in tallies.items()},
        "differences": [
            {"first": a, "second": b, "measures": scores.differences(tallies[a], tallies[b])}
            for a, b in pairs
        ],
        "masculine_less_feminine_and_plural": _by_gender(model),
        "candidates": _candidates(found.cases),
        "causes": _causes(found.cases),
        "calibration": headline.reliability(found.counted),
        "headline": headline.figures(found.counted),
        "genres": headline.genres(found.counted),
    }
    if PAIRWISE in tallies:
        result["consistency"] = {
            name: Consistency(*map(sum, zip(*counts, strict=True)))._asdict()
            for name, counts in found.chains.items()
        }
    return result


def _system(tallies: Sequence[Tally]) -> Figures:
    conll = scores.figures(MEASURES["conll"], tallies)
    return {"pronouns": scores.pronouns(tallies), "conll": conll}


def _annotated(documents: Sequence[Document]) -> list[str]:
    """The columns of the talk's tables that lie within the corpus's scheme."""
    kinds = {kind for d in documents for kind in d.coverage.complete | d.coverage.partial}
    return [
        column
        for column, lemmas in scores.COLUMNS.items()
        if any(_KINDS.get(lemma, "relative") in kinds for lemma in lemmas)
    ]


def _by_gender(tallies: Sequence[Tally]) -> Figures:
    """Nothing, unless the key has anaphors of both groups."""
    groups = (_MASCULINE, _FEMININE_OR_PLURAL)
    if not all(any(by_mention("success", lemmas=lemmas).total(tallies)) for lemmas in groups):
        return {}
    return {
        name: resampling.contrast(
            by_mention(variant, lemmas=_MASCULINE),
            by_mention(variant, lemmas=_FEMININE_OR_PLURAL),
            tallies,
        )._asdict()
        for name, variant in (("arcs", "inferred"), ("success", "success"))
    }


def _candidates(cases: Sequence[Case]) -> Figures:
    found = {}
    for lemma in words.TALK_LEMMAS:
        if own := [case for case in cases if case.wanted and case.pronoun.lemma == lemma]:
            found[lemma] = {
                "count": len(own),
                "resolvable": sum(case.resolvable for case in own) / len(own),
                "mean_candidates": sum(case.candidates for case in own) / len(own),
            }
    return found


def _causes(cases: Sequence[Case]) -> Figures:
    groups = {lemma: Counter[str]() for lemma in (*words.TALK_LEMMAS, "es", "other pronouns")}
    for case in cases:
        if case.cause:
            groups.get(case.pronoun.lemma, groups["other pronouns"])[case.cause] += 1
    return {name: {c: counts[c] for c in causes.CAUSES} for name, counts in groups.items()}


def errors(cases: Sequence[Case], most: int, lemmas: Collection[str]) -> list[Figures]:
    """Up to `most` errors of each cause, spread evenly over the corpus."""
    listed = []
    for cause in causes.CAUSES:
        own = [case for case in cases if case.cause == cause and case.pronoun.lemma in lemmas]
        shown = min(most, len(own))
        listed += [_error(own[n * len(own) // shown]) for n in range(shown)]
    return listed


def _error(case: Case) -> Figures:
    document, decision = case.document, case.decision
    return {
        "cause": case.cause,
        "detail": case.detail,
        "doc_key": document.key,
        "token": case.pronoun.head,
        "lemma": case.pronoun.lemma,
        "right": case.wanted and causes.text(document, case.wanted),
        "chosen": decision and decision.antecedent and decision.antecedent.text,
        "probability": decision and decision.probability,
        "context": causes.context(case),
    }


def published(corpus: str) -> Figures:
    """The talk's own figures, if it gives any for this corpus."""
    if corpus not in PUBLISHED:
        return {}
    data, arcs, success, lemmas = PUBLISHED[corpus]
    rows = {
        measure: {
            system: {c: round(x / 100, 4) for c, x in zip(words.TALK_LEMMAS, row, strict=True)}
            for system, row in table.items()
        }
        for measure, table in (("arcs", arcs), ("success", success))
    }
    candidates = {
        lemma: {"count": count, "resolvable": round(share / 100, 4), "mean_candidates": mean}
        for lemma, (count, share, mean) in lemmas.items()
    }
    return {"published": {"source": SOURCE, "data": data, **rows, "candidates": candidates}}
