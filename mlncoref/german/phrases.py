"""An antecedent taken apart, so that it can be said again in another case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlncoref.document import Token
from mlncoref.german import declension
from mlncoref.results import Chain, Mention

_BETWEEN = frozenset({"ADJA", "ADJD", "ADV", "CARD", "KON", "$,"})
_CONTRACTED = {fused[-1]: article for (_, article), fused in declension.CONTRACTIONS.items()}
_MASCULINE_OR_NEUTER = re.compile("(s?ein|ihr)(e[ms])?|de[ms]|(dies|jen)em")
_PARTICLES = frozenset({"von", "van", "de", "der", "den", "zu", "di", "da", "del", "al", "ter"})
_LONGEST_GENITIVE = 5
_MENTIONS_TRIED = 20


@dataclass(frozen=True, slots=True)
class Names:
    """One name without an article, or several joined by "und"; each may have a title."""

    names: tuple[tuple[str, ...], ...]
    titles: int  # words at the start that are no part of the first name

    @property
    def slots(self) -> str:
        return "p" if len(self.names) > 1 else "mfn"

    @property
    def bare(self) -> Sequence[str]:
        """The name as it follows a noun, without a title. Empty for several names."""
        return self.names[0][self.titles :] if len(self.names) == 1 else ()

    def shows(self, case: str) -> bool:
        """Whether the words in this case differ from the nominative."""
        return self.words(case) != self.words("n")

    def words(self, case: str) -> list[str] | None:
        words: list[str] = []
        for name in self.names:
            last = declension.name_genitive(name[-1]) if case == "g" else name[-1]
            if last is None:
                return None
            herr = "Herr" if case == "n" else "Herrn"
            words += ["und", *(herr if w in ("Herr", "Herrn") else w for w in name[:-1]), last]
        return words[1:]


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """Determiner, adjectives, noun, and what follows unchanged. It is said again as definite."""

    stem: str  # "dies" or "jen"; "" for the definite article
    modifiers: tuple[Token, ...]
    noun: Token
    tail: tuple[str, ...]
    slots: str  # exactly one
    case: str
    adjective_ending: str

    @property
    def bare(self) -> Sequence[str]:
        """The name as it follows a noun: SPD, Deutsche Bahn. Empty if it would have to decline."""
        if not self.noun.name_type:  # der Konzern Siemens
            return self.tail if self.tail and self.tail[0][0].isupper() else ()
        if self.slots == "p" or (self.modifiers and self.slots != "f"):
            return ()
        named = all(token.text[0].isupper() for token in self.modifiers)
        return (self.words("n") or ())[1:] if named else ()

    def shows(self, case: str) -> bool:
        """Whether the words in this case differ from the nominative."""
        return declension.article(self.slots, case) != declension.article(self.slots, "n")

    def words(self, case: str) -> list[str] | None:
        slot = self.slots
        ending = declension.strong_ending(slot, case)
        words: list[str | None] = [
            self.stem + ending if self.stem else declension.article(slot, case)
        ]
        weak = declension.weak_ending(slot, case)
        for token in self.modifiers:
            declines = token.tag == "ADJA"
            words.append(
                declension.adjective(token.text, self.adjective_ending, weak)
                if declines
                else token.text
            )
        if self.noun.tag == "NE":  # der Rhein, des Rheins; but des Irak
            genitive = "g" in (case, self.case) and case != self.case and slot != "f"
            dative = "d" in (case, self.case) and case != self.case and slot == "p"
            words.append(None if genitive or dative else self.noun.text)
        else:
            words.append(declension.noun(self.noun.text, self.noun.lemma, slot, self.case, case))
        return None if None in words else [*filter(None, words), *self.tail]


Phrase = Names | NounPhrase


def phrases(chain: Chain, tokens: Sequence[Token]) -> list[Phrase]:
    """The ways to say a chain's name: from the name itself, then from mentions of the same word."""
    if chain.name is None:
        return []
    stem = tokens[chain.name.head].text[:-2] or tokens[chain.name.head].text
    alike = [m for m in chain.mentions if not m.is_pronoun and tokens[m.head].text.startswith(stem)]
    words = words_of(chain, tokens)
    found = (
        phrase
        for mention in [chain.name, *alike[:_MENTIONS_TRIED]]
        for phrase in readings(mention, tokens, words)
    )
    # "Alban" rather than "der Alban", but "die SPD" rather than a headline's "SPD".
    is_person = any(t.name_type == "PER" for t in tokens[chain.name.start : chain.name.end])
    return sorted(dict.fromkeys(found), key=lambda phrase: isinstance(phrase, Names) != is_person)


def words_of(chain: Chain, tokens: Sequence[Token]) -> set[str]:
    return {tokens[i].text for m in chain.mentions for i in range(m.start, m.end)}


def readings(mention: Mention, tokens: Sequence[Token], known: set[str]) -> Iterator[Phrase]:
    """The mention as a phrase, if it can be declined. `known` has the words of its chain."""
    own = list(tokens[mention.start : mention.end])
    before = tokens[mention.start - 1] if mention.start else None
    after = tokens[mention.end] if mention.end < len(tokens) else None
    if before and before.tag == "APPRART" and before.text[-1] in _CONTRACTED:
        own.insert(0, Token(_CONTRACTED[before.text[-1]], 0, 0, tag="ART"))
    found = _names(own) or _noun_phrase(own)
    if found and not (isinstance(found, Names) and _is_genitive_name(own[-1], after, known)):
        yield found


def _is_genitive_name(last: Token, after: Token | None, known: set[str]) -> bool:
    if after and after.text in ("'", "’", "'s", "’s"):
        return False
    return last.text.endswith(("s", "'", "’")) and (
        last.case == "g"
        or last.dep == "ag"
        or last.text[:-1] in known
        or (after is not None and after.tag in ("NN", "ADJA") and last.dep != "sb")
    )


def _names(own: Sequence[Token]) -> Names | None:
    parts: list[list[Token]] = [[]]
    for token in own:
        if token.text == "und":
            parts.append([])
        else:
            parts[-1].append(token)
    names = [_name(part) for part in parts]
    found = tuple(filter(None, names))
    if None in names:
        return None
    return Names(found, any(t.text == found[0][0] and t.tag == "NN" for t in parts[0]))


def _name(part: Sequence[Token]) -> tuple[str, ...] | None:
    """Henrike, Frau Voss; and Jan Petersen, out of "der Lotse Jan Petersen"."""

    def is_name(token: Token) -> bool:
        return token.tag == "NE" or (token.name_type == "PER" and token.text in ("von", "van"))

    first = len(part)
    while first and is_name(part[first - 1]):
        first -= 1
    title, name = part[:first], tuple(token.text for token in part[first:])
    if not name or not all(word[0].isupper() or word in _PARTICLES for word in name):
        return None
    if any(token.dep == "ag" for token in part[first:-1]):  # Heinrichs Hofmeister
        return None
    if not title:
        return name
    if title[-1].tag != "NN" or part[-1].name_type != "PER" or part[-1].dep == "ag":
        return None
    if any(token.tag in ("KON", "ART", "APPR", "APPRART") for token in title[1:]):
        return None  # ein Roman der Autorin Voss
    if title[-1].text in ("Herr", "Herrn") or [t.text for t in title] in (["Frau"], ["Fräulein"]):
        return (title[-1].text, *name)
    # "Kollege Voss" and "Präsidenten Voss" would have to be declined.
    plain = len(title) == 1 and not title[0].text.endswith("en") and title[0].number != "p"
    if plain and len(name) == 1 and (title[0].gender == "f" or not title[0].text.endswith("e")):
        return (title[0].text, *name)
    return name


def _noun_phrase(own: Sequence[Token]) -> NounPhrase | None:
    at = next((i for i, token in enumerate(own) if token.tag in ("NN", "NE")), 0)
    if at == 0 or any(token.tag not in _BETWEEN for token in own[1:at]):
        return None
    noun, tail = own[at], _tail(own[at], own[at + 1 :])
    slot = "p" if noun.number == "p" else noun.gender
    determiner = own[0].text.lower()
    if noun.tag == "NN" and (
        _MASCULINE_OR_NEUTER.fullmatch(determiner)
        or (determiner in ("dieses", "jenes") and noun.case == "g")
    ):
        slot = noun.gender or own[0].gender
        if not (noun.text.endswith("en") and noun.lemma.islower() and slot == "m"):  # dem Beklagten
            slot = declension.masculine_or_neuter(noun.lemma or noun.text, noun.gender) or ""
    if tail is None or slot not in ("m", "f", "n", "p") or not noun.text[0].isalpha():
        return None
    if slot == "p" and noun.tag == "NN" and not declension.may_be_plural(noun.text, noun.lemma):
        return None
    modifiers = tuple(own[1:at])
    if any(token.text.startswith("selb") for token in modifiers):  # derselbe is one word
        return None
    for case in declension.CASES:
        strong, weak = declension.strong_ending(slot, case), declension.weak_ending(slot, case)
        mixed = declension.mixed_ending(slot, case)
        if determiner == declension.article(slot, case):
            stem, ending = "", weak
        elif determiner in ("dies" + strong, "jen" + strong):
            if determiner.endswith("es") and noun.case == "g" != case:
                continue
            stem, ending = determiner.removesuffix(strong), weak
        elif determiner in ("sein" + mixed, "ihr" + mixed) or (
            determiner == "ein" + mixed and slot != "p"
        ):
            stem, ending = "", weak if mixed else strong
            if not mixed and noun.text.endswith(strong) and declension.may_be_adjectival(noun.text):
                return None
        else:
            continue
        if slot == "f" and noun.text.endswith("e") and declension.may_be_adjectival(noun.text):
            return None
        if slot == "f" and noun.text.endswith("en"):  # der Alten, die Alte
            return None
        return NounPhrase(stem, modifiers, noun, tail, slot, case, ending)
    return None


def _tail(noun: Token, rest: Sequence[Token]) -> tuple[str, ...] | None:
    """A genitive or a name stays; a prepositional phrase, which may be misattached, is left off."""
    if any(token.tag == "KON" for token in rest):
        return None
    end = next((i for i, t in enumerate(rest) if t.tag in ("APPR", "APPRART", "$,")), len(rest))
    kept = rest[:end]
    if not kept:
        return ()
    if noun.tag == "NE" or len(kept) > _LONGEST_GENITIVE or kept[-1].tag not in ("NN", "NE"):
        return None
    if kept[0].tag != "NE" and kept[0].text not in ("des", "der", "eines", "einer"):
        return None
    if any(token.tag not in ("ART", "ADJA", "NN", "NE") for token in kept):
        return None
    return tuple(token.text for token in kept)
