"""Measure what knowledge adds to the MLN, and write docs/results/knowledge-gain.json.

    python scripts/knowledge_gain.py REFERENCE_FOLDER [MODEL...]

The folder holds yardstick/, corpora/ and knowledge/. The models default to de-fast and de. It needs
the extra `network`, as it trains a small German network on the corpus `modern`.
"""

import csv
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("OMP_NUM_THREADS", "1")

from mlncoref.api.resolver import Resolver
from mlncoref.context.encoder import Encoder
from mlncoref.corpora.formats import registry as formats
from mlncoref.eval.metrics import pronouns, resampling
from mlncoref.eval.metrics.chains import Counts
from mlncoref.eval.metrics.tally import MEASURES, Measure, Tally
from mlncoref.files import write_text
from mlncoref.incremental import outcome
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.knowledge.triplets import derive
from mlncoref.models.store import load_model
from mlncoref.parsing import breaks
from mlncoref.parsing.cache import annotated
from mlncoref.parsing.parser import Parser
from mlncoref.render.tabulation import Table, percent, render

OUTPUT = Path(__file__).resolve().parent.parent / "docs/results/knowledge-gain.json"
GOLD_FILES = ("pcc", "parcorfull", "droc", "gerdracor")
TRAINING = "knowledge train --corpus modern --gold-mentions --encoder none --epochs 4"
PRONOUNS = {"der": "er", "die": "sie", "das": "es"}
SHIPPED = "as shipped"
WINO = "Wino-X"


def measure(name):
    return Measure(lambda tally: tally.chains[name], lambda sums: Counts(*sums).score)


def fraction(right, wanted, given=None):
    return Counts(right, wanted, right, wanted if given is None else given)


def load_yardstick(reference):
    spec = importlib.util.spec_from_file_location("yardstick", reference / "yardstick/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def yardstick_tallies(yardstick, rows, gold, results):
    """Our own counts for the CoNLL mean, and the yardstick's for its two headline measures."""
    tallies = pronouns.tallies(gold, results)
    for row, result, tally in zip(rows, results, tallies, strict=True):
        clusters = [[(m.start, m.end - 1) for m in chain.mentions] for chain in result.chains]
        counts = defaultdict(Counter)
        yardstick.count(yardstick.Gold(row), clusters, counts)
        sums = sum((counts[name] for name in yardstick.HEADLINE), Counter())
        tally.chains["success"] = fraction(sums["successes"], sums["anaphors"])
        tally.chains["f1"] = fraction(sums["correct"], sums["key"], sums["response"])
    return tallies


def schemas(path, parser):
    """The items whose options have the same article, with er, sie or es in the gap.

    Each is its twins' key, the parse, the pronoun's offset, the right noun and the wrong one.
    """
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t"))[1:]
    for row in rows:
        articles = {option.split()[0].lower() for option in row[6:8]}
        if len(articles) == 1 and (pronoun := PRONOUNS.get(articles.pop())) and "_" in row[3]:
            before, _, after = row[3].partition("_")
            if before.rstrip().endswith((".", "!", "?")) or not before:
                pronoun = pronoun.title()
            nouns = [row[9], row[10].rstrip("}")][:: 1 if row[8] == "1" else -1]
            document = parser.parse_text(before + pronoun + after)
            yield row[0].rpartition("-")[0], document, len(before), *nouns


def schema_tallies(items, results):
    """A point where the right noun is the likelier of the two, and half of one for a tie."""
    points = defaultdict(list)
    for (twins, document, offset, *nouns), result in zip(items, results, strict=True):
        own = [d for d in result.decisions if d.mention.char_start == offset]
        chances = Counter()
        for candidate in own[0].candidates if own else ():
            if mention := candidate.antecedent:
                chains = (chain.mentions for chain in result.chains if mention in chain.mentions)
                for word in {document.tokens[each.head].text for each in next(chains, [mention])}:
                    chances[word] += candidate.probability
        right, wrong = (chances[noun] for noun in nouns)
        points[twins].append(0.5 if right == wrong else float(right > wrong))
    return [Tally({"choice": fraction(sum(own), len(own))}, {}) for own in points.values()]


def resolved(resolvers, documents, explain):
    """The results of each variant. The variants share what the encoder makes of a document."""
    ready = {name: (each.scorer(), each.settings(explain)) for name, each in resolvers.items()}
    results, windows, encode = defaultdict(list), {}, Encoder.encode

    def remembered(encoder, words, wanted):
        if tuple(words) not in windows:
            windows[tuple(words)] = encode(encoder, words, wanted)
        return windows[tuple(words)]

    with patch.object(Encoder, "encode", remembered):
        for document in documents:
            windows.clear()
            for name, (scorer, settings) in ready.items():
                results[name].append(outcome.resolve(document, scorer, settings))
    return results.items()


def variants(model, triplets, network):
    yield SHIPPED, Resolver(model)
    unfit = model.network.select(lambda template: template.name != "selectional_fit")
    if unfit.size < model.network.size:
        yield "without selectional fit", Resolver(replace(model, network=unfit))
    yield "with is-a triplets", Resolver(model, knowledge=triplets)
    yield "with the network", Resolver(model, knowledge=network)


def table(name, counted, schema_count):
    measures = {"success": measure("success"), "F1": measure("f1"), "CoNLL": MEASURES["conll"]}
    others = [variant for variant in counted if variant != SHIPPED]
    rows, clear = [], defaultdict(list)
    for corpus, base in counted[SHIPPED].items():
        for label, each in ({"choice": measure("choice")} if corpus == WINO else measures).items():
            changes = [resampling.compare(each, counted[v][corpus], base) for v in others]
            cells = [percent(c.value, c.interval, "+") + " *" * abs(c.sign) for c in changes]
            level = percent(each.of(base).f1, resampling.interval(each, base))
            rows.append([corpus, label, level, *cells])
            for variant, change in zip(others, changes, strict=True):
                if change.sign:
                    clear[variant].append(f"{corpus} {label} {percent(change.value, sign='+')}")
    note = (
        "The other columns are differences from the shipped model, with 95% intervals; * marks "
        f"those that are clear of 0. Wino-X: {schema_count:,} items, on which chance gives 50."
    )
    said = "; ".join(f"{v}, {', '.join(clear[v]) or 'none (a null result)'}" for v in others)
    return Table(
        name, ["", "", SHIPPED, *others], rows, note, 2
    ), f"`{name}`, clear differences: {said}."


def main(reference, models):
    yardstick, parser = load_yardstick(reference), Parser()
    corpora = {}
    for name in GOLD_FILES:
        path = reference / f"yardstick/gold/{name}.jsonl"
        gold = list(formats.read(path))
        corpora[name] = (
            yardstick.read(path),
            gold,
            annotated(list(map(breaks.mended, gold)), parser),
        )
    items = list(schemas(reference / "corpora/de-wino-x/lm_wino_x.en-de.tsv", parser))
    triplets = Knowledge(derive.german(reference / "knowledge"))
    with tempfile.TemporaryDirectory() as folder:
        training = [*TRAINING.split(), "--dictionaries", reference / "knowledge", "-o", folder]
        subprocess.run([sys.executable, "-m", "mlncoref", "-q", *training], check=True)
        network = Knowledge.load([folder])

    tables, verdicts = [], []
    for name in models:
        model, counted = load_model(name), defaultdict(dict)
        resolvers = dict(variants(model, triplets, network))
        for corpus, (rows, gold, parsed) in corpora.items():
            print(f"{name}: {corpus}", file=sys.stderr)
            for variant, results in resolved(resolvers, parsed, explain=False):
                counted[variant][corpus] = yardstick_tallies(yardstick, rows, gold, results)
        for variant, results in resolved(resolvers, [item[1] for item in items], explain=True):
            counted[variant][WINO] = schema_tallies(items, results)
        made, verdict = table(f"{name} ({model.digest})", counted, len(items))
        tables.append(made)
        verdicts.append(verdict)
    method = (
        "Success and F1 are the outside scorer's headline measures, and CoNLL is our own mean "
        "over all mentions. "
        "On the Wino-X items that gender leaves ambiguous, choice is how often the right "
        "noun is the likelier of the two. Selectional fit is switched off without training anew. "
        f"The {len(triplets.store):,} triplets are those that `--dictionaries` derives. The "
        f"network is a small one: `mlncoref {TRAINING}`, with those triplets. Of so many "
        "comparisons, one in twenty is marked by chance."
    )
    page = {
        "format_version": 1,
        "order": 1,
        "title": "Knowledge in the MLN",
        "command": [" ".join(["python scripts/knowledge_gain.py ../shared", *models])],
        "text": [method, *verdicts],
        "tables": list(map(asdict, tables)),
    }
    write_text(OUTPUT, json.dumps(page, indent=1) + "\n")
    print(render(tables, [], "table"))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["de-fast", "de"])
