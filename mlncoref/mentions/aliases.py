"""Other names that a text defines: (im Folgenden: Käuferin), genannt Lilo, (DFG)."""

import re

from mlncoref.german.lexicon.words import noun_class
from mlncoref.german.spelling import QUOTATION_MARKS
from mlncoref.mentions.markable import Draft
from mlncoref.mentions.syntax import Tree

_NAMING = frozenset({"nannte", "nannten", "nennt", "nennen", "genannt", "gerufen"})
_DEFINING = frozenset(
    "folgenden nachfolgend nachstehend weiteren fortan künftig kurz abgekürzt genannt alias vulgo "  # noqa: SIM905
    "bekannt spitzname künstlername geborene".split()
)
_FILLERS = frozenset(
    "im : auch nur als besser oder von allen meist einfach liebevoll bezeichnet der die das".split()  # noqa: SIM905
)
_STOPS = frozenset([",", ")", "(", ";", ".", "–", "—", "-", "!", "?"])
CUES = _NAMING | _DEFINING | {"("}
_LONGEST = 12


def define(tree: Tree, found: dict[int, Draft]) -> None:
    """Give each alias to its phrase. The words that define it are no mention of their own."""
    tokens, sentence = tree.tokens, tree.sentence
    for i in sentence[1:]:
        opener = tokens[i].text
        if opener not in ("(", ",", "–", "alias"):
            continue
        rest = range(i + (opener != "alias"), min(i + _LONGEST, sentence.stop))
        if opener == "alias":
            stop = next((j for j in rest[1:] if tokens[j].text[0].islower()), rest.stop)
            rest = range(i, stop)
        stop = next((j for j in rest if tokens[j].text in _STOPS), rest.stop)
        inside = [j for j in range(rest.start, stop) if tokens[j].text not in QUOTATION_MARKS]
        hosts = [m for m in found.values() if m.category and m.head < i <= m.outer_end + 1]
        hosts = [m for m in hosts if i <= m.outer_end or tokens[i - 1].tag[0] == "$"]
        if not inside or not hosts:
            continue
        if opener == "(" and len(inside) == 1:
            alias = inside
            hosts = [m for m in hosts if _abbreviates(tree, inside[0], range(m.start, i))][-1:]
        else:
            alias = _defined(tree, inside) or _called(tree, inside)
        if alias and hosts:
            host = _host(hosts, tree, alias[-1])
            host.aliases += (tuple(alias),)
            is_clause = tokens[inside[0]].text in ("der", "die", "das", "den")
            if not is_clause:
                host.outer_end = max(host.outer_end, stop)
            for j, other in list(found.items()):
                if j in (alias if is_clause else inside) or alias[-1] in other.name_words:
                    del found[j]


def _defined(tree: Tree, inside: list[int]) -> list[int]:
    """The alias in "im Folgenden X" or "auch X genannt"."""
    forms = [tree.tokens[j].text.lower() for j in inside]
    alias = [j for j, form in zip(inside, forms, strict=True) if form not in _DEFINING | _FILLERS]
    is_name = all(not tree.tokens[j].text[0].islower() for j in alias)
    return alias if is_name and not _DEFINING.isdisjoint(forms) else []


def _called(tree: Tree, inside: list[int]) -> list[int]:
    """The alias in "den alle X nannten" or "der X genannt wurde"."""
    words = [tree.tokens[j] for j in inside]
    verb = next((n for n, word in enumerate(words) if word.text in _NAMING), 0)
    if verb < 2 or len(words) < 4 or words[0].text not in ("der", "die", "das", "den"):
        return []
    is_name = words[verb - 1].text[0].isupper()
    return [inside[verb - 1]] if is_name and not words[verb - 2].text.startswith("ein") else []


def _abbreviates(tree: Tree, short: int, phrase: range) -> bool:
    """Whether a word of capitals has its letters from the phrase, in their order."""
    word = tree.tokens[short].text
    if sum(map(str.isupper, word)) < 2 or len(word) > 10:
        return False
    letters = iter(" ".join(tree.tokens[i].text for i in phrase).lower())
    first = re.escape(word[0])
    opens = any(re.match(first, tree.tokens[i].text, re.IGNORECASE) for i in phrase)
    return opens and all(letter in letters for letter in word.lower() if letter.isalpha())


def _host(hosts: list[Draft], tree: Tree, alias: int) -> Draft:
    """Of nested phrases, the innermost party takes a party's name, and the outermost any other."""
    word = tree.tokens[alias]
    hosts = sorted(hosts, key=lambda m: m.head)
    parties = [m for m in hosts if m.category in ("person", "group", "name")]
    is_party = word.tag == "NE" or noun_class(word.lemma) in ("person", "group")
    return parties[-1] if parties and is_party else hosts[0]
