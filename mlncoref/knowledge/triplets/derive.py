"""German is-a and animacy triplets from Wiktionary and WordNet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlncoref.errors import InputError
from mlncoref.knowledge.triplets import dictionaries
from mlncoref.knowledge.triplets.glosses import head_noun
from mlncoref.knowledge.triplets.store import Triplet

_ANIMACY = {"person": "person", "animal": "animal", "group": "group"}
_HEAD_CLASSES = {
    **dict.fromkeys(("Person", "Mensch", "Mann", "Frau", "Kind", "Mädchen", "Junge"), "person"),
    **dict.fromkeys(("Tier", "Säugetier", "Vogel", "Fisch", "Insekt", "Raubtier"), "animal"),
    **dict.fromkeys(("Organisation", "Unternehmen", "Behörde", "Partei", "Verein"), "group"),
}


def find(folder: Path, *names: str) -> Path:
    for name in names:
        for pattern in (name, f"{name}.gz", f"*/{name}", f"*/{name}.gz"):
            if found := sorted(folder.glob(pattern)):
                return found[0]
    raise InputError(
        f"{folder}: has no {names[0]}, packed or not, in it or one level down. "
        "docs/knowledge.md says where to get it."
    )


def german(folder: Path) -> Iterator[Triplet]:
    """IsA from the heads of glosses and from WordNet; Animacy where these do not disagree."""
    nouns = dictionaries.read_nouns(find(folder, "nouns.csv"))
    synsets = dictionaries.read_synsets(find(folder, "data.noun"))
    senses = dictionaries.read_senses(find(folder, "wn-wikt-deu.tab"))
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, glosses in dictionaries.read_glosses(find(folder, "glosses.txt")):
        heads = [head_noun(gloss) for gloss in glosses[:2]] if word in nouns else []
        for head in dict.fromkeys(heads):
            if head in nouns and head != word:
                yield Triplet(word, "IsA", head, "wiktionary")
        if heads and heads[0] in _HEAD_CLASSES:
            votes[word][_HEAD_CLASSES[heads[0]]] += 2
    lemmas = defaultdict(list)
    for word, offsets in senses.items():
        for offset in offsets:
            lemmas[offset].append(word)
    for word, offsets in senses.items():
        own = [synsets[offset] for offset in offsets if offset in synsets]
        votes[word].update(_ANIMACY.get(synset.noun_class, "inanimate") for synset in own)
        above = (name for s in own for offset in s.hypernyms for name in lemmas[offset][:2])
        for name in dict.fromkeys(above):
            if name != word:
                yield Triplet(word, "IsA", name, "wordnet")
    for word, counts in votes.items():
        for value, count in counts.items():
            if count > 0.66 * counts.total():
                yield Triplet(word, "Animacy", value, "wordnet")
