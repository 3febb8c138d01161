"""CPU time of learning and inference: `python benchmarks/learning.py droc modern`.

The corpora are looked for under MLNCOREF_DATA. Parsing and collecting evidence are not timed.
"""

import os
import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

STOCK_LEARNS, STOCK_INFERS = 200, 40  # stock pracmln gets only so many pronouns
_SAME = "precedes(?p, ?q) ^ anaphoric(?p, ?c) ^ anaphoric(?q, ?c)"
JOINT = f"""
0 co_arguments(?p, ?q) ^ {_SAME}
0 same_function(?p, ?q) ^ same_paradigm(?p, ?q) ^ {_SAME}
"""


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def main(corpora: list[str]) -> None:
    from mlncoref.corpora.named import load_corpus
    from mlncoref.formulas import PREDICATES
    from mlncoref.formulas.files import load_formulas
    from mlncoref.mln.language.templates import FormulaSet, parse_formulas
    from mlncoref.mln.learning.estimate import learn
    from mlncoref.mln.pracmln.stock import StockNetwork
    from mlncoref.parsing.annotation import parsed
    from mlncoref.parsing.parser import Parser
    from mlncoref.training.collect import collect
    from mlncoref.training.trainer import PRIOR_STDEV, Recipe, train

    formulas, parser = load_formulas(["german"]), Parser()
    documents = [each for name in corpora for each in parsed(load_corpus(name), "spacy", parser)]
    instances = [each for document in documents for each in collect(document, formulas)]
    pronouns = [each for each in instances if "has_pos" in each.pronoun]
    print(f"{len(instances):,} instances, {len(pronouns):,} of them third-person pronouns")

    network, seconds = timed(lambda: learn(formulas, instances, prior_stdev=PRIOR_STDEV))
    print(f"Learning {network.size:,} weights with their errors: {seconds:.1f} s")

    few = pronouns[:: max(len(pronouns) // STOCK_LEARNS, 1)][:STOCK_LEARNS]
    _, compiled = timed(lambda: learn(formulas, few))
    _, stock = timed(lambda: learn(formulas, few, engine="pracmln"))
    print(f"Learning from {len(few)} pronouns: {compiled:.2f} s, stock {stock / compiled:.0f} x")

    few, engine = few[:STOCK_INFERS], StockNetwork(network)
    compiled = timed(lambda: list(map(network.probabilities, pronouns)))[1] / len(pronouns)
    stock = timed(lambda: list(map(engine.probabilities, few)))[1] / len(few)
    print(f"Inferring one pronoun: {compiled * 1e6:.0f} µs, stock {stock / compiled:,.0f} x")

    talk, joint = load_formulas(["tuggener"]), parse_formulas([("joint", JOINT)], PREDICATES)
    both = FormulaSet(talk.templates + joint.templates)
    alone = timed(lambda: train(documents, Recipe(talk)))[1]
    tied = timed(lambda: train(documents, Recipe(both)))[1]
    print(f"Training with tuggener: {alone:.1f} s, with two joint formulas {tied / alone:.2f} x")


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    main(sys.argv[1:] or ["modern"])
