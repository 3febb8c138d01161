"""Readers for the dictionaries that German knowledge is derived from."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mlncoref.errors import InputError
from mlncoref.inputs.decoding import read_lines

# WordNet's lexicographer files, as the classes of `lexicon.words`. Any other is a "thing".
_WORDNET_CLASSES = {"18": "person", "05": "animal", "14": "group", "15": "place", "28": "time"}


@dataclass(slots=True)
class Noun:
    """All that Wiktionary's noun tables say of one spelling."""

    kinds: set[str] = field(default_factory=set)  # Substantiv, Toponym, Vorname, Nachname ...
    genders: set[str] = field(default_factory=set)
    forms: set[str] = field(default_factory=set)


class Synset(NamedTuple):
    noun_class: str
    hypernyms: tuple[str, ...]
    gloss: str


def read_nouns(path: Path) -> dict[str, Noun]:
    """`nouns.csv` of the package german-nouns."""
    rows = csv.reader(read_lines(path))
    nouns: dict[str, Noun] = defaultdict(Noun)
    try:
        if next(rows, [])[:3] != ["lemma", "pos", "genus"]:
            raise csv.Error("it does not begin with lemma,pos,genus")
        for row in rows:
            if len(row) > 7 and row[0][:1].isupper():
                noun = nouns[row[0]]
                noun.kinds.update(row[1].split(","))
                if not {"Vorname", "Nachname"} & set(row[1].split(",")):
                    noun.genders.update(gender for gender in row[2:7] if gender in ("m", "f", "n"))
                    noun.forms.update(filter(None, row[7:]))
    except csv.Error as error:
        raise InputError(
            f"{path}, line {rows.line_num}: {error}. Give nouns.csv of the package german-nouns."
        ) from error
    return dict(nouns)


def read_glosses(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each capitalised headword with its glosses, from lines `headword<TAB>gloss | gloss`."""
    for line in read_lines(path):
        word, tab, glosses = line.rstrip("\n").partition("\t")
        if tab and word[:1].isupper():
            yield word, glosses.split(" | ")


def read_synsets(path: Path) -> dict[str, Synset]:
    """WordNet's `data.noun`, by offset."""
    synsets = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith(" ") or not line.strip():
            continue
        data, _, gloss = line.partition(" | ")
        fields = data.split()
        if len(fields) < 6 or not fields[0].isdigit():
            raise InputError(f"{path}, line {number}: not a synset. Give WordNet's data.noun.")
        hypernyms = tuple(fields[i + 1] for i, f in enumerate(fields[:-1]) if f in ("@", "@i"))
        synsets[fields[0]] = Synset(_WORDNET_CLASSES.get(fields[1], "thing"), hypernyms, gloss)
    return synsets


def read_senses(path: Path) -> dict[str, list[str]]:
    """The WordNet offsets of each noun, from a tab file of the Open Multilingual Wordnet."""
    senses = defaultdict(list)
    for line in read_lines(path):
        fields = line.rstrip("\n").split("\t")
        if len(fields) == 3 and fields[0].endswith("-n") and fields[1].endswith("lemma"):
            senses[fields[2]].append(fields[0][:-2])
    return dict(senses)
