"""Which entity of a cast a mention names."""

import re
from collections.abc import Sequence

from mlncoref.document import NOMINAL_KINDS, Token
from mlncoref.german.agreement import FEM, PLUR
from mlncoref.incremental.stated.files import Role, alias_words
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.names import name_key

_ENDING = re.compile("(?<=...)(?:e[mnr]?|n)$")  # of a key, which has lost a final s already

Words = tuple[str, ...]


def _stem(key: str) -> str:
    return _ENDING.sub("", key)


class Cast:
    """The names and aliases of a cast, by the stem of their first word."""

    def __init__(self, roles: Sequence[Role]) -> None:
        self._aliases: dict[str, list[tuple[Words, Role]]] = {}
        self._words: dict[Role, set[str]] = {}
        for role in roles:
            for words in map(alias_words, (role.name, *role.aliases)):
                self._aliases.setdefault(_stem(words[0]), []).append((words, role))
                self._words.setdefault(role, set()).update(words)

    def role(
        self, phrase: Draft, neighbours: Sequence[Draft], tokens: Sequence[Token]
    ) -> Role | None:
        """That of the longest alias which the phrase's own words hold, and do not contradict."""
        if not self._aliases or phrase.kind not in NOMINAL_KINDS:
            return None
        if not phrase.names and (
            phrase.determiner in ("Indef", "Quant") or phrase.function == "Pred"
        ):
            return None
        found = []
        for start in range(phrase.start, phrase.outer_end):
            for words, role in self._aliases.get(_stem(name_key(tokens[start].text)), ()):
                span = range(start, start + len(words))
                if _spells(words, tokens[start : span.stop], phrase.likely != PLUR) and (
                    _owns(phrase, span, neighbours, tokens) and self._fits(phrase, words, role)
                ):
                    found.append((len(words), words[-1] in phrase.names, role))
        return max(found)[-1] if found else None

    def _fits(self, phrase: Draft, alias: Words, role: Role) -> bool:
        """Anna Roth, Frau Roth and Familie Roth need not be the cast's Roth. Dr. Roth is."""
        known = self._words[role]
        if phrase.names and not known.issuperset(map(name_key, phrase.names)):
            return False
        if not (phrase.names and phrase.nouns) or len(alias) > 1 or alias[0] not in phrase.names:
            return True
        title = name_key(phrase.nouns[0])
        is_surname = alias[0] == name_key(role.name.split()[-1])
        is_kin = phrase.likely in (FEM, PLUR) and is_surname and len(phrase.names) == 1
        return title in known or not is_kin


def _spells(words: Words, tokens: Sequence[Token], may_decline: bool) -> bool:
    """Whether the tokens are these words, in any case: Herrn Roths, der alten Jeschke."""
    return len(words) == len(tokens) and all(
        (key := name_key(token.text)) == word
        or (may_decline and token.tag != "NE" and _stem(key) == _stem(word))
        for word, token in zip(words, tokens, strict=True)
    )


def _owns(phrase: Draft, span: range, neighbours: Sequence[Draft], tokens: Sequence[Token]) -> bool:
    """Whether the words name this phrase, and not one inside it or around it: Annas Bruder."""
    if span.stop > phrase.outer_end:
        return False
    if phrase.parts:
        return phrase.head in span and phrase.parts[-1].head in span
    if phrase.head in span:
        return not any(m.parts and m.head in span and m.parts[-1].head in span for m in neighbours)
    inner = [m for m in neighbours if phrase.start <= m.start and m.end <= phrase.outer_end]
    is_taken = any(m is not phrase and m.start < span.stop and span.start < m.end for m in inner)
    return not is_taken and tokens[span[-1]].tag[:1] == "N"
