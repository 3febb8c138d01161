"""The few figures by which models are compared, for a corpus and for each of its genres."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlncoref.document import Document
from mlncoref.eval.matching.alignment import Aligned, Settings, align
from mlncoref.eval.matching.words import THIRD_PERSON
from mlncoref.eval.metrics import calibration, tally
from mlncoref.eval.metrics.tally import MEASURES, Tally
from mlncoref.eval.report import scores
from mlncoref.eval.report.scores import Figures
from mlncoref.results import Result

PRONOUNS, NOUNS = "all pronouns", "nouns"
_MOST_GENRES = 20


class Counted(NamedTuple):
    """The model on one document."""

    document: Document
    tally: Tally
    narrow: Tally  # without relatives and reflexives
    annotated: Tally | None  # on the key's mentions alone, where only people are annotated
    answers: dict[str, list[calibration.Answer]]


def count(
    gold: Document,
    result: Result,
    response: Document,
    aligned: Aligned,
    counts: Tally,
    settings: Settings,
) -> Counted:
    narrow = replace(settings, skip=settings.skip.union(("relative", "reflexive")))
    annotated = None
    if gold.coverage.people_only:
        known = {mention for chain in aligned.key for mention in chain}
        chains = ([mention for mention in chain if mention in known] for chain in aligned.response)
        kept = [chain for chain in chains if len(chain) > (not settings.singletons)]
        annotated = tally.count(Aligned(aligned.key, kept, kept))
    return Counted(
        gold,
        counts,
        tally.count(align(gold, response, narrow)),
        annotated,
        {
            PRONOUNS: calibration.answers([gold], [result]),
            scores.POOLED: calibration.answers([gold], [result], THIRD_PERSON),
            NOUNS: calibration.answers([gold], [result], nouns=True),
        },
    )


def reliability(counted: Sequence[Counted]) -> Figures:
    found = {}
    for name in (PRONOUNS, scores.POOLED, NOUNS):
        filled = calibration.bins(answer for each in counted for answer in each.answers[name])
        bins = [each._asdict() for each in filled]
        found[name] = {"expected_error": calibration.expected_error(filled), "bins": bins}
    return found


def figures(counted: Sequence[Counted]) -> Figures:
    tallies = [each.tally for each in counted]
    annotated = [each.annotated for each in counted if each.annotated]
    return {
        "documents": len(counted),
        "tokens": sum(len(each.document.tokens) for each in counted),
        "pronouns": scores.of_lemmas(tallies, THIRD_PERSON),
        "es": scores.of_lemmas(tallies, ["es"]),
        "conll": scores.figures(MEASURES["conll"], tallies),
        "conll_without_relatives_and_reflexives": scores.figures(
            MEASURES["conll"], [each.narrow for each in counted]
        ),
        "conll_on_annotated": scores.figures(MEASURES["conll"], annotated) if annotated else None,
        "calibration_error": {n: x["expected_error"] for n, x in reliability(counted).items()},
    }


def genres(counted: Sequence[Counted]) -> Figures:
    """The same for each genre, where every key begins with one, as in "news/17"."""
    groups = defaultdict(list)
    for each in counted:
        genre, slash, _ = each.document.key.partition("/")
        groups[slash and genre].append(each)
    if "" in groups or not 1 < len(groups) <= _MOST_GENRES:
        return {}
    return {name: figures(groups[name]) for name in sorted(groups)}
