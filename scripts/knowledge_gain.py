"""Measure what knowledge adds to the MLN, and write docs/results/knowledge-gain.json.

    python scripts/knowledge_gain.py DICTIONARIES [MODEL...]

The folder is that of `mlncoref knowledge build --dictionaries`, and the corpora are under
MLNCOREF_DATA. The models default to de-fast and de.
"""

import json
import os
import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")

from mlncoref.api.corpus import Corpus
from mlncoref.api.resolver import Resolver
from mlncoref.eval.matching.words import THIRD_PERSON
from mlncoref.eval.metrics import pronouns, resampling
from mlncoref.eval.metrics.tally import MEASURES, by_mention
from mlncoref.files import write_text
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.knowledge.triplets import derive
from mlncoref.models.store import load_model
from mlncoref.parsing.parser import Parser
from mlncoref.render.tabulation import Table, percent, render

OUTPUT = Path(__file__).resolve().parent.parent / "docs/results/knowledge-gain.json"
CORPORA = ("pcc", "parcorfull", "droc", "real")
SHOWN = {"pronoun F1": by_mention("inferred", lemmas=THIRD_PERSON), "CoNLL": MEASURES["conll"]}
PLAIN = "without knowledge"


def starred(change):
    low, high = change.interval or (0, 0)
    return percent(change.value, change.interval, "+") + " *" * (low > 0 or high < 0)


def table(model, corpora, dictionary):
    rows = defaultdict(list)
    resolvers = {PLAIN: Resolver(model), "with a dictionary": Resolver(model, knowledge=dictionary)}
    for name, documents in corpora.items():
        print(f"{model.name}: {name}", file=sys.stderr)
        base, *others = (
            pronouns.tallies(documents, [r.resolve_document(d, own_parse=True) for d in documents])
            for r in resolvers.values()
        )
        for label, each in SHOWN.items():
            rows[name, label].append(percent(each.of(base).f1, resampling.interval(each, base)))
            rows[name, label] += [starred(resampling.compare(each, own, base)) for own in others]
    note = "After the first column: differences, with 95% intervals; * marks those that exclude 0."
    cells = [[*labels, *figures] for labels, figures in rows.items()]
    return Table(f"{model.name} ({model.digest})", ["", "", *resolvers], cells, note, 2)


def main(folder, models):
    parser, dictionary = Parser(), Knowledge(derive.german(folder))
    corpora = {name: Corpus(name).parsed("dev", "spacy", parser) for name in CORPORA}
    tables = [table(load_model(name), corpora, dictionary) for name in models]
    method = (
        "On the dev splits. Pronoun F1 is ARCS with inferred antecedents, over er, sie, sein and "
        f"ihr. The dictionary has the {len(dictionary.store):,} triplets that `--dictionaries` "
        "derives. Of so many comparisons, one in twenty is marked by chance."
    )
    page = {
        "format_version": 1,
        "order": 1,
        "title": "Knowledge in the MLN",
        "command": [" ".join(["python scripts/knowledge_gain.py dictionaries/", *models])],
        "text": [method],
        "tables": list(map(asdict, tables)),
    }
    write_text(OUTPUT, json.dumps(page, indent=1) + "\n")
    print(render(tables, [], "table"))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["de-fast", "de"])
