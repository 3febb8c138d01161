"""Print how often safe substitution is right, and how much it replaces, at each threshold.

    python scripts/safe_threshold.py MODEL [CORPUS]

It reads the dev split of CORPUS, by default `real`. The last line gives the lowest threshold from
which on 98% are right, for THRESHOLDS in mlncoref/render/chunks.py or for --threshold.
"""

import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

import mlncoref
from mlncoref.api.corpus import Corpus
from mlncoref.document import Document
from mlncoref.mentions.heads import head_of
from mlncoref.render import chunks
from mlncoref.results import Mention, Result

WANTED = 0.98
FEWEST = 50  # replacements, below which 98% cannot be told from 100%
GRID = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, *(n / 100 for n in range(90, 100)), 0.995, 0.999)
THIRD_PERSON = ("personal", "possessive")

Resolved = Sequence[tuple[Document, Result]]


class Count(NamedTuple):
    threshold: float
    pronouns: int
    descriptions: int
    right: int

    @property
    def replaced(self) -> int:
        return self.pronouns + self.descriptions


def is_right(found: chunks.Replacement, gold: Document) -> bool:
    """Whether the labels put the mention and the source of its new words in one chain."""

    def chains(mention: Mention) -> set[int]:
        spans = [(n, span) for n, chain in enumerate(gold.chains or ()) for span in chain]
        exact = {n for n, span in spans if span[:2] == (mention.start, mention.end)}
        return exact or {
            n
            for n, span in spans
            if span.start <= mention.head < span.end and head_of(gold, span) == mention.head
        }

    return not chains(found.mention).isdisjoint(chains(found.source))


def count(resolved: Resolved, threshold: float) -> Count:
    found = [(r, gold) for gold, result in resolved for r in chunks.replacements(result, threshold)]
    pronouns = sum(r.mention.is_pronoun for r, _ in found)
    return Count(threshold, pronouns, len(found) - pronouns, sum(is_right(*r) for r in found))


def lowest(counts: Sequence[Count]) -> Count | None:
    """The first that is good enough, as are all higher ones that replace enough to tell."""
    telling = [each for each in counts if each.replaced >= FEWEST]
    failed = [each.threshold for each in telling if each.right < WANTED * each.replaced]
    return next((each for each in telling if each.threshold > max(failed, default=-math.inf)), None)


def report(resolved: Resolved) -> None:
    results = [result for _, result in resolved]
    every = sum(d.mention.kind in THIRD_PERSON for r in results for d in r.decisions)
    wanting = sum(m.kind in THIRD_PERSON for r in results for m, _ in chunks.openings(r))
    tokens = sum(len(result.document.tokens) for result in results)
    print(
        f"{len(results)} documents, {tokens:,} tokens, {every:,} personal and possessive pronouns"
    )
    print(f"{wanting:,} of them bring a linked entity into a sentence, outside quotations")
    print("threshold  pronouns  descriptions  right")
    counts = [count(resolved, threshold) for threshold in GRID]
    for each in counts:
        share = each.right / max(each.replaced, 1)
        print(f"{each.threshold:9}{each.pronouns:10}{each.descriptions:14}{share:7.1%}")
    if not (best := lowest(counts)):
        sys.exit(f"At no threshold are {WANTED:.0%} of {FEWEST} or more replacements right.")
    print(
        f"| `{results[0].model}` | {best.threshold} | {best.right} of {best.replaced} "
        f"| {best.pronouns} of {wanting:,} ({best.pronouns / wanting:.0%}) | {best.descriptions} |"
    )


def main(model: str, corpus: str = "real") -> None:
    resolver = mlncoref.load(model)
    documents = Corpus(corpus).parsed("dev", "spacy", resolver.parser)
    report([(gold, resolver.resolve_document(gold, own_parse=True)) for gold in documents])


if __name__ == "__main__":
    main(*sys.argv[1:])
