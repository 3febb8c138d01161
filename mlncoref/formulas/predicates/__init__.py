"""The evidence predicates. Importing a module registers its own."""

from mlncoref.formulas.predicates import (  # noqa: F401
    adverbs,
    clauses,
    context,
    expletives,
    groups,
    identity,
    joining,
    knowledge,
    nouns,
    parties,
    pronouns,
    relatives,
    speakers,
    tuggener,
    tuned,
    turns,
)
