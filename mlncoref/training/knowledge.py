"""The last step of training: the weights of a user's knowledge, beside all others as they are."""

from collections.abc import Sequence
from random import Random

from mlncoref import progress
from mlncoref.document import Document
from mlncoref.formulas.files import load_formulas
from mlncoref.formulas.instances import Sources, needs
from mlncoref.formulas.predicates.knowledge import STATED
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.knowledge.triplets import drawn
from mlncoref.mln.instance import Instance
from mlncoref.mln.language.formula import FormulaSet, Template
from mlncoref.mln.learning.estimate import learn
from mlncoref.mln.network import Network, Weight
from mlncoref.training.collect import collect

_TOKENS = 120_000
_MIXES = (drawn.SPECIAL, drawn.GENERAL, drawn.SPECIAL)
_STDEV = 1.0
_FEWEST = 20  # instances


def with_knowledge(
    network: Network,
    formulas: FormulaSet,
    start: Network | None,
    documents: Sequence[Document],
    sources: Sources,
    engine: str = "compiled",
) -> Network:
    """The network, with the set `knowledge` and those of `formulas` that need knowledge.

    No corpus comes with a user's facts, so they are drawn from the labels of `documents`.
    """
    prior = _prior(formulas, start)
    whole = FormulaSet((*network.formulas.templates, *prior.formulas.templates))
    instances: list[Instance] = []
    for number, document in enumerate(progress.track(_sample(documents), "Drawing triplets")):
        triplets = drawn.draw(document, _MIXES[number % len(_MIXES)], Random(number))
        if knowledge := Knowledge(triplets, general={drawn.GENERAL.source}):
            found = collect(document, whole, {**sources, "knowledge": knowledge})
            instances += filter(_has_triplets, found)
    if len(instances) < _FEWEST:
        return Network(whole, {**network.tables, **prior.tables})
    return learn(whole, instances, engine=engine, prior_stdev=_STDEV, centre=prior, frozen=network)


def _prior(formulas: FormulaSet, start: Network | None) -> Network:
    """An earlier model's weights, or else the stated ones."""
    earlier = {t.text: start.tables[t.name] for t in start.formulas.templates} if start else {}

    def is_outdated(template: Template) -> bool:
        """Whether it came with an earlier model, and its weights were never learned."""
        table = earlier.get(template.text, {})
        return (
            bool(table) and template.name in STATED and not any(w.support for w in table.values())
        )

    shipped = load_formulas(["knowledge"]).templates
    own = [t for t in formulas.templates if needs(t, "knowledge") and not is_outdated(t)]
    templates = {t.name: t for t in (*shipped, *own)}
    if "kinship" not in FormulaSet(tuple(templates.values())).predicates:
        templates = {
            name: t for name, t in templates.items() if "kinship_source" not in t.predicates
        }
    stated = {t.text: {k: Weight(v) for k, v in STATED[t.name].items()} for t in shipped}
    tables = {name: earlier.get(t.text) or stated.get(t.text, {}) for name, t in templates.items()}
    return Network(FormulaSet(tuple(templates.values())), tables)


def _sample(documents: Sequence[Document]) -> Sequence[Document]:
    """Evenly spread, and if possible from corpora that label things too."""
    documents = [each for each in documents if not each.coverage.people_only] or documents
    return documents[:: 1 + sum(len(each.tokens) for each in documents) // _TOKENS]


def _has_triplets(instance: Instance) -> bool:
    names = "triplet_link", "triplet_is_a", "kinship"
    return any(any(instance.candidates.get(name, ())) for name in names)
