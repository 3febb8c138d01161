"""Triplets drawn from a labelled text, true ones and distractors, to learn their weights from."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from mlncoref.document import Document
from mlncoref.german.lexicon.words import noun_class
from mlncoref.german.pronouns import PERSONAL
from mlncoref.knowledge.preferences.arguments import edges, is_name, is_noun, lemma
from mlncoref.knowledge.triplets.store import Triplet
from mlncoref.mentions.heads import by_parse

_NEAR = 12  # nouns back, from which a distractor takes its head
_OTHERWISE = 0.15  # of is-a facts are written as synonyms, and as many in two steps
_TIES = 0.4  # of the share, for what the nouns before a pronoun can and cannot do
_RIVALS = 6
_RELATIONS = "CapableOf", "NotCapableOf"


class Mix(NamedTuple):
    """A kind of knowledge file."""

    source: str
    share: float  # of the text's facts that it holds
    distractors: float  # for each of them: triplets that join two different entities of the text


SPECIAL, GENERAL = Mix("Special", 0.8, 0.1), Mix("General", 0.3, 10.0)


class _Word(NamedTuple):
    at: int
    text: str
    is_name: bool
    chain: int | None

    @property
    def kind(self) -> str:
        return "name" if self.is_name else noun_class(self.text)


def draw(document: Document, mix: Mix, random: Random) -> list[Triplet]:
    """A knowledge file for a parsed document with gold chains."""
    drawing = _Drawing(document, mix, random)
    return [
        Triplet(*fact, mix.source) for fact in (*drawing.kinds(), *drawing.ties(), *drawing.sexes())
    ]


class _Drawing:
    def __init__(self, document: Document, mix: Mix, random: Random) -> None:
        self.document, self.mix, self.random = document, mix, random
        self.chain = {
            by_parse(document, range(span.start, span.end)): number
            for number, chain in enumerate(document.chains or ())
            for span in chain
        }
        heads = (i for i in range(len(document.tokens)) if by_parse(document, [i]) == i)
        self.words = [self._word(i) for i in heads if is_noun(document.tokens[i])]

    def _word(self, at: int) -> _Word:
        tokens, first = self.document.tokens, at
        while is_name(tokens[at]) and first and is_name(tokens[first - 1]):
            first -= 1
        text = " ".join(map(lemma, tokens[first : at + 1]))
        return _Word(at, text, is_name(tokens[at]), self.chain.get(at))

    def _times(self, expected: float) -> range:
        return range(int(expected + self.random.random()))

    def _before(self, at: int, reach: int = _NEAR) -> list[_Word]:
        end = bisect_left(self.words, (at,))
        return self.words[max(end - reach, 0) : end]

    def _rivals(self, at: int) -> list[_Word]:
        own = self.chain.get(at, -1)
        return [word for word in self._before(at) if word.chain != own]

    def kinds(self) -> Iterator[tuple[str, str, str]]:
        """Where a chain goes on with a new word: die Post … das Unternehmen."""
        earlier: dict[int, list[_Word]] = {}
        pairs = []
        for word in self.words:
            if word.chain is not None:
                before = earlier.setdefault(word.chain, [])
                if before and all(_differ(other, word) for other in before):
                    pairs += [(before[-1], word) for _ in self._times(self.mix.share)]
                before.append(word)
        tokens = self.document.tokens
        definite = [w for w in self.words if w.is_name or tokens[w.at - 1].lemma == "der"]
        for one, other in [pair for pair in pairs for _ in self._times(self.mix.distractors)]:
            word = self.random.choice(
                [w for w in definite if w.is_name == other.is_name] or [other]
            )
            rivals = [w for w in self._rivals(word.at) if w.is_name == one.is_name]
            rivals = [rival for rival in rivals if _differ(rival, word)]
            if alike := [rival for rival in rivals if rival.kind == word.kind] or rivals:
                pairs.append((self.random.choice(alike), word))
        for one, other in pairs:
            yield from self._written(one, other)

    def _written(self, one: _Word, other: _Word) -> list[tuple[str, str, str]]:
        if other.is_name:
            return [(other.text, "Alias" if one.is_name else "IsA", one.text)]
        chance, between = self.random.random(), f"kind{one.at}"
        if chance < _OTHERWISE:
            return [(one.text, "IsA", between), (between, "IsA", other.text)]
        return [(one.text, "Synonym" if chance < 2 * _OTHERWISE else "IsA", other.text)]

    def ties(self) -> Iterator[tuple[str, str, str]]:
        """What a pronoun's antecedent does and a rival does not; as distractors, the reverse."""
        tokens, rate = self.document.tokens, _TIES * self.mix.share
        error = rate * min(self.mix.distractors / _RIVALS, 0.5)
        found = [edge for sentence in self.document.sentences for edge in edges(tokens, sentence)]
        uses = Counter(
            verb for verb, _ in {(e.predicate, self.chain.get(e.argument)) for e in found}
        )
        for at, _, verb, _ in found:
            # What several entities of the text do is no fact that anyone would write down.
            if tokens[at].text.lower() in PERSONAL and at in self.chain and uses[verb] == 1:
                names = [w for w in self.words if w.chain == self.chain[at]]
                own = [w for w in self._before(at, 3 * _NEAR) if w in names][-1:]
                rivals = [w for w in self._rivals(at) if own and all(_differ(w, n) for n in names)]
                for word in (*own, *rivals[-_RIVALS:]):
                    true, false = _RELATIONS[:: 1 if word in own else -1]
                    if (chance := self.random.random()) < rate + error:
                        yield word.text, true if chance < rate else false, verb

    def sexes(self) -> Iterator[tuple[str, str, str]]:
        """Of the people whose pronouns show it."""
        tokens = self.document.tokens
        shown: dict[int | None, set[str]] = {}
        for at, chain in self.chain.items():
            if tokens[at].tag == "PPER" and tokens[at].number == "s" and tokens[at].gender:
                shown.setdefault(chain, set()).add(tokens[at].gender)
        for word in self.words:
            sexes = shown.pop(word.chain, ()) if tokens[word.at].name_type == "PER" else ()
            if len(sexes) == 1 and self._times(self.mix.share):
                yield word.text, "Geschlecht", min(sexes)


def _differ(one: _Word, other: _Word) -> bool:
    """Whether the two share no word, and neither is a compound of the other."""
    ours, theirs = one.text.lower().split(), other.text.lower().split()
    return not any(a in b or b in a for a in ours for b in theirs)
