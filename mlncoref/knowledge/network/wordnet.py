"""The paper's animacy and gender of English nouns, from WordNet."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlncoref.inputs.decoding import read_lines
from mlncoref.knowledge.triplets import dictionaries
from mlncoref.knowledge.triplets.derive import find
from mlncoref.knowledge.triplets.store import Triplet

_SEXES = {
    "female": re.compile(r"(?:\w+ ){0,3}?(?:woman|girl|female|wife|mother|sister|daughter|lady)\b"),
    "male": re.compile(r"(?:\w+ ){0,3}?(?:man|boy|male|husband|father|brother|son)\b"),
}


def english(folder: Path) -> Iterator[Triplet]:
    """The paper's AG triplets (male, female, neutral, inanimate), from each noun's first sense."""
    synsets = dictionaries.read_synsets(find(folder, "data.noun"))
    for line in read_lines(find(folder, "index.noun")):
        first = next((field for field in line.split()[4:] if field in synsets), None)
        if first and not line.startswith(" "):
            word, synset = line.split()[0].replace("_", " "), synsets[first]
            value = "inanimate"
            if synset.noun_class in ("person", "animal") or word in ("person", "people", "animal"):
                said = (sex for sex, words in _SEXES.items() if words.match(synset.gloss))
                value = next(said, "neutral")
            yield Triplet(word, "AG", value, "linguistic")
