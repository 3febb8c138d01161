"""Everything that is counted in one document, and the measures that follow from such counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from mlncoref.eval.matching.alignment import Aligned
from mlncoref.eval.metrics import arcs, chains
from mlncoref.eval.metrics.chains import Counts, Score

Vector = Sequence[float]
Group = tuple[str, str]  # part of speech, lemma

_COUNTERS = {
    "muc": chains.muc,
    "bcub": chains.bcub,
    "ceafm": chains.ceafm,
    "ceafe": chains.ceafe,
    "lea": chains.lea,
    "mentions": chains.mentions,
    "links": chains.links,
    "non_links": chains.non_links,
}
_JUDGES = {"immediate": arcs.immediate, "inferred": arcs.inferred, "success": arcs.success}


@dataclass(frozen=True, slots=True)
class Tally:
    """The counts of one document."""

    chains: dict[str, Counts]
    outcomes: dict[str, dict[Group, Counter[str]]]  # by ARCS variant, or "success"


def count(aligned: Aligned, *, by_chain: bool = True) -> Tally:
    """Count a document. Without `by_chain`, only what is counted mention by mention."""
    key, response = arcs.places(aligned.key), arcs.places(aligned.response)
    outcomes: dict[str, dict[Group, Counter[str]]] = {}
    for name, judge in _JUDGES.items():
        outcomes[name] = defaultdict(Counter)
        for markable, outcome in judge(key, response):
            outcomes[name][markable.pos, markable.lemma][outcome] += 1
    if not by_chain:
        return Tally({}, outcomes)
    counts = {name: counter(aligned.key, aligned.response) for name, counter in _COUNTERS.items()}
    counts["entities"], counts["entity_mentions"] = arcs.anchors(aligned.key, aligned.response)
    counts["mor"] = chains.overlap(
        (markable.words for chain in aligned.key for markable in chain),
        (markable.words for chain in aligned.found for markable in chain),
    )
    return Tally(counts, outcomes)


@dataclass(frozen=True, slots=True)
class Measure:
    """A score in two steps, so that documents can be resampled: counts, then a formula."""

    select: Callable[[Tally], Vector]
    score: Callable[[Vector], Score]

    def total(self, tallies: Iterable[Tally]) -> list[float]:
        return [sum(column) for column in zip(*map(self.select, tallies), strict=True)]

    def of(self, tallies: Iterable[Tally]) -> Score:
        return self.score(self.total(tallies))


def _of_chains(combine: Callable[..., Score], *names: str) -> Measure:
    return Measure(
        lambda tally: [number for name in names for number in tally.chains[name]],
        lambda sums: combine(*(Counts(*sums[i : i + 4]) for i in range(0, len(sums), 4))),
    )


def _mean(*counts: Counts) -> Score:
    return chains.mean([each.score for each in counts])


def _harmonic(first: Counts, second: Counts) -> Score:
    return Score(*map(chains.harmonic, first.score, second.score))


def by_mention(variant: str, *, lemmas: Collection[str] = (), pos: str = "") -> Measure:
    """An ARCS variant or "success", over all mentions or those with the given lemmas or tag."""

    def select(tally: Tally) -> Vector:
        chosen = [
            outcomes
            for (tag, lemma), outcomes in tally.outcomes[variant].items()
            if (not lemmas or lemma in lemmas) and pos in ("", tag)
        ]
        return [sum(outcomes[name] for outcomes in chosen) for name in arcs.OUTCOMES]

    def score(sums: Vector) -> Score:
        found = arcs.counts(*sums).score
        return Score(found.recall, found.recall, found.recall) if variant == "success" else found

    return Measure(select, score)


MEASURES = {
    **{name: _of_chains(_mean, name) for name in ("muc", "bcub", "ceafm", "ceafe", "lea")},
    "blanc": _of_chains(chains.blanc, "links", "non_links"),
    "blanc_corefud": _of_chains(chains.corefud_blanc, "links", "non_links"),
    "conll": _of_chains(_mean, "muc", "bcub", "ceafe"),
    "mentions": _of_chains(_mean, "mentions"),
    "mor": _of_chains(_mean, "mor"),
    "arcs_immediate": by_mention("immediate"),
    "arcs_inferred": by_mention("inferred"),
    "arcs_anchor": _of_chains(_harmonic, "entities", "entity_mentions"),
}
ANCHOR_PARTS = {
    "entity_detection": _of_chains(_mean, "entities"),
    "entity_mentions": _of_chains(_mean, "entity_mentions"),
}
