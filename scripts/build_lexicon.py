"""Learn the classifiers in mlncoref/german/lexicon/data, and measure them on held-out words.

    python scripts/build_lexicon.py KNOWLEDGE_FOLDER

The folder holds wiktionary-de, wordnet, omw-de, openthesaurus-persons and first-names-berlin.
"""

import csv
import io
import json
import random
import sys
import tarfile
from collections import Counter, defaultdict
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy import sparse

from mlncoref.files import write_text
from mlncoref.german.lexicon import words
from mlncoref.german.lexicon.classifier import Classifier
from mlncoref.german.lexicon.features import name_features, normal, noun_features
from mlncoref.knowledge.triplets import dictionaries
from mlncoref.knowledge.triplets.glosses import head_noun
from mlncoref.parsing.fetch import load_pipeline

HERE = Path(__file__).parent
ONE_HOT = dict(zip(words.CLASSES, np.eye(len(words.CLASSES)), strict=True))
RARE = 10**6  # the frequency rank of a word that has no vector
FILE_BYTES = 1_900_000


def softmax(scores):
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit(matrix, targets, importance, penalty, steps, rate=0.5):
    """Softmax regression on soft targets, by Adam over the whole data."""
    targets, importance = targets.astype("f4"), importance.astype("f4")[:, None]
    weights = np.zeros((matrix.shape[1], targets.shape[1]), "f4")
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, steps + 1):
        errors = (softmax(matrix @ weights) - targets) * importance
        gradient = matrix.T @ errors + penalty * weights
        mean = 0.8 * mean + 0.2 * gradient
        square = 0.9 * square + 0.1 * gradient**2
        size = rate * (1 - step / (steps + 1)) * (1 - 0.9**step) ** 0.5 / (1 - 0.8**step)
        weights -= size * mean / (np.sqrt(square) + 0.05)
    return weights


def learn(examples, features, labels, penalty):
    """Fit (word, target, importance) triples; keep the features that matter most; fit again."""
    rows = [features(word) for word, _, _ in examples]
    keys, columns = np.unique(np.fromiter((k for r in rows for k in r), "u4"), return_inverse=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(columns), "f4"), columns, starts))
    targets = np.array([target for _, target, _ in examples])
    importance = np.array([weight for _, _, weight in examples])
    used = np.flatnonzero(matrix.T @ importance >= 1)
    keys, matrix = keys[used], matrix[:, used]
    first = fit(matrix, targets, importance, penalty, 20)
    worth = np.ptp(first, axis=1) * np.minimum(matrix.T @ importance, 100) ** 0.5
    kept = np.sort(np.argsort(-worth, kind="stable")[: FILE_BYTES // (4 + len(labels))])
    weights = fit(matrix[:, kept], targets, importance, penalty, 70)
    scale = float(np.abs(weights).max() / 127)
    return Classifier(labels, keys[kept], np.round(weights / scale).astype("i1"), scale)


def read_labelled(name):
    labelled = {}
    for line in (HERE / "lexicon" / name).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            label, _, entries = line.partition(": ")
            for entry in entries.split():
                word, _, second = entry.partition("/")
                labelled[word] = 0.65 * ONE_HOT[label] + 0.35 * ONE_HOT[second or label]
    return labelled


def gloss_votes(glosses, seeds):
    """The class of each word's head nouns, followed upwards until it is a seed."""
    heads = {word: [head_noun(gloss) for gloss in own[:3]] for word, own in glosses.items()}

    def class_of(word, depth):
        if word in seeds:
            return seeds[word]
        if word and word not in heads:
            tails = (word[i:].capitalize() for i in range(3, len(word) - 3))
            word = next((tail for tail in tails if tail in heads), "")
        if not word or not depth:
            return None
        return seeds[word] if word in seeds else class_of(heads[word][0], depth - 1)

    votes = {}
    for word, own in heads.items():
        found = [class_of(head, 2) for head in own]
        found = [s * c for s, c in zip((1, 0.35, 0.15), found, strict=False) if c is not None]
        if found:
            votes[word] = sum(found)
    return votes


def class_targets(folder, nouns, glosses, vocab, seeds, hidden):
    """Let glosses, WordNet, feminine partners, the thesaurus and the vectors vote."""
    votes = defaultdict(lambda: np.zeros(len(ONE_HOT)), gloss_votes(glosses, seeds))
    synsets = dictionaries.read_synsets(folder / "wordnet/data.noun.gz")
    for word, senses in dictionaries.read_senses(folder / "omw-de/wn-wikt-deu.tab").items():
        votes[word] += 0.7 * np.mean([ONE_HOT[synsets[s].noun_class] for s in senses], axis=0)
    persons = folder / "openthesaurus-persons/openthesaurus_persons.csv"
    for word in persons.read_text("utf-8").split("\n"):
        votes[word] += 0.3 * ONE_HOT["person"]
    for word, noun in nouns.items():
        partner = nouns.get(f"{word}in")
        if "m" in noun.genders and partner and f"{word}innen" in partner.forms:
            votes[word] += 0.8 * ONE_HOT["person"]
        if f"{word}nen" in noun.forms and word.endswith("in"):
            votes[word] += 0.9 * ONE_HOT["person"]
        if "Toponym" in noun.kinds:
            votes[word] += (2.0 if not noun.forms - {word, f"{word}s"} else 0.2) * ONE_HOT["place"]
    votes.update({word: 5 * target for word, target in seeds.items()})
    names = {w for w, n in nouns.items() if n.kinds & {"Vorname", "Nachname"} and not n.genders}
    lemmas = [w for w in nouns if w not in hidden and w not in names and " " not in w]
    lemmas += [word for word in seeds if word not in nouns]
    tally = np.array([votes[word] for word in lemmas])
    known = np.flatnonzero([vocab.has_vector(word) for word in lemmas])
    vectors = np.array([vocab.get_vector(lemmas[i]) for i in known])
    vectors = np.c_[vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.ones(len(known))]
    vectors, mass = (4 * vectors).astype("f4"), tally[known].sum(axis=1)
    teacher = fit(vectors, tally[known] / (mass[:, None] + 1e-9), mass, 3.0, 80, 0.1)
    tally[known] += 0.6 * softmax(vectors @ teacher)
    targets = {}
    for word, row in zip(lemmas, tally, strict=True):
        if row.sum() >= 0.5:
            targets[word] = (row**3 / (row**3).sum(), min(row.sum(), 1.5) / 1.5)
    return targets | {word: (target, 8.0) for word, target in seeds.items()}


def noun_examples(targets, nouns, rank):
    """Each lemma; for frequent ones also their forms and made-up compounds that end in them."""
    chance = random.Random(0)
    modifiers = [word for word in targets if rank(word) < 30_000 and 3 < len(word) < 10]
    taken = {normal(word) for word in targets}
    examples = []
    for word, (target, trust) in targets.items():
        weight = trust * float(np.clip((300_000 / (rank(word) + 1)) ** 0.6, 1, 25))
        examples.append((word, target, weight))
        forms = sorted(nouns[word].forms) if word in nouns else []
        forms = [f for f in forms if normal(f) not in taken and f != f"{word}s" and " " not in f]
        if rank(word) < RARE or crc32(word.encode()) % 4 == 0:
            examples += [(form, target, 0.4 * weight) for form in forms]
        if rank(word) < 40_000 and len(word) > 3:
            for form in [word, word, *forms[:2]]:
                examples.append((chance.choice(modifiers) + form.lower(), target, 0.1 * weight))
    return examples


def held_out(word):
    return crc32(word.encode()) % 40 == 0


def name_targets(folder, nouns, glosses, rank):
    """Weights for male name, female name and other word."""
    births = defaultdict(Counter)
    with tarfile.open(folder / "first-names-berlin/vornamen-berlin.tar.gz") as archive:
        for member in archive:
            if member.name.endswith(".csv"):
                text = io.TextIOWrapper(archive.extractfile(member), "utf-8")
                for row in csv.DictReader(text):
                    if row["vorname"].isalpha() and row["vorname"].istitle():
                        births[row["vorname"]][row["geschlecht"]] += int(row["anzahl"])
    tally = defaultdict(lambda: np.zeros(3))
    for name, counts in births.items():
        total = counts["m"] + counts["w"]
        if total >= 2:
            tally[name][:2] += np.array([counts["m"], counts["w"]]) * total**-0.55 * 0.6
    for word, own in glosses.items():
        text = " | ".join(own)
        if "Vorname" in text and word.isalpha():
            for column, sex in enumerate(("männliche", "weibliche")):
                if any(sex in gloss and "Vorname" in gloss for gloss in own):
                    tally[word][column] += 6 if sex in own[0] else 1
        if word.isalpha() and ("Familienname" in text or "Nachname" in text):
            tally[word][2] += 3
    for word, noun in nouns.items():
        if word.isalpha() and "Nachname" in noun.kinds:
            tally[word][2] += 2
        if word.isalpha() and (noun.genders or "Toponym" in noun.kinds):
            often = rank(word) < 20_000
            if often or word in tally or "Toponym" in noun.kinds or len(word) < 9:
                tally[word][2] += 3 if often else 0.7
    return {word: row for word, row in tally.items() if row.sum()}


def build_names(tally, rank):
    examples = [
        (word, row**2 / (row**2).sum(), min(row.sum(), 12) * (3 if rank(word) < 30_000 else 1))
        for word, row in tally.items()
    ]
    return learn(examples, name_features, words.NAME_LABELS, 1.0)


def share(outcomes):
    outcomes = list(outcomes)
    return [sum(map(bool, outcomes)), len(outcomes)]


def measure(classes, guess, genders, names):
    """Counts of [right, all] on words that training has not seen."""
    gold = {word: words.CLASSES[target.argmax()] for word, target in classes.items()}
    sexes = {w: "mf"[row.argmax()] for w, row in names.items() if row[:2].max() > 0.9 * row.sum()}
    return {
        "noun class": share(guess[w] == gold[w] for w in gold),
        "person precision": share(gold[w] == "person" for w in gold if guess[w] == "person"),
        "person recall": share(guess[w] == "person" for w in gold if gold[w] == "person"),
        "noun gender answered": share(map(words.noun_gender, genders)),
        "noun gender right": share(
            words.noun_gender(w) in own for w, own in genders.items() if words.noun_gender(w)
        ),
        "first name gender answered": share(map(words.first_name_gender, sexes)),
        "first name gender right": share(
            words.first_name_gender(w) == s for w, s in sexes.items() if words.first_name_gender(w)
        ),
        "first name or other word": share(
            (words.first_name_probability(w) > 0.5) == (r.argmax() < 2) for w, r in names.items()
        ),
    }


def report(figures):
    rows = [[name, f"{n} of {of}", f"{100 * n / of:.1f}"] for name, (n, of) in figures.items()]
    note = (
        "The classes are model-labelled, and were measured before the shipped classifier learned "
        "these nouns too. Genders and names are those of the dictionaries, on rare held-out words."
    )
    page = {
        "format_version": 1,
        "order": 3,
        "title": "The lexicon",
        "command": ["python scripts/build_lexicon.py ../shared/knowledge"],
        "tables": [
            {"title": "Unseen words", "columns": ["", "Words", "%"], "rows": rows, "note": note}
        ],
    }
    write_text(HERE.parent / "docs/results/knowledge-lexicon.json", json.dumps(page) + "\n")


def main(folder):
    nouns = dictionaries.read_nouns(folder / "wiktionary-de/nouns.csv.gz")
    glosses = dict(dictionaries.read_glosses(folder / "wiktionary-de/glosses.txt.gz"))
    vocab = load_pipeline("de_core_news_md").vocab
    ranks = {key: place for place, key in enumerate(vocab.vectors.key2row)}  # commonest first

    def rank(word):
        return ranks.get(vocab.strings[word], RARE)

    seeds, hidden = read_labelled("seeds.txt"), read_labelled("held-out.txt")
    targets = class_targets(folder, nouns, glosses, vocab, seeds, hidden)
    model = learn(noun_examples(targets, nouns, rank), noun_features, words.CLASSES, 0.5)
    guesses = {w: words.CLASSES[np.argmax(model.probabilities(noun_features(w)))] for w in hidden}
    # The held-out nouns are frequent ones, so the classifier that ships learns them after all.
    targets = class_targets(folder, nouns, glosses, vocab, seeds | hidden, {})
    model = learn(noun_examples(targets, nouns, rank), noun_features, words.CLASSES, 0.5)
    model.save(words.DATA / "noun-class.safetensors")

    genders = {w: noun.genders for w, noun in nouns.items() if noun.genders and " " not in w}
    unseen = {w: genders.pop(w) for w in list(genders) if held_out(w) and rank(w) > 30_000}
    targets = {
        word: (np.array([g in own for g in words.NOUN_GENDERS]) / len(own), 1.0)
        for word, own in genders.items()
    }
    model = learn(noun_examples(targets, nouns, rank), noun_features, words.NOUN_GENDERS, 0.3)
    model.save(words.DATA / "noun-gender.safetensors")

    names = name_targets(folder, nouns, glosses, rank)
    new = {w: names.pop(w) for w in list(names) if held_out(w) and rank(w) > 100_000}
    build_names(names, rank).save(words.DATA / "first-name.safetensors")

    figures = measure(hidden, guesses, unseen, new)
    report(figures)
    print(figures)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
