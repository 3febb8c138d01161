"""The evidence predicates. Importing a module registers its own."""

from mlncoref.formulas.predicates import (  # noqa: F401
    context,
    expletives,
    knowledge,
    nouns,
    pronouns,
    relatives,
    speakers,
    tuggener,
    turns,
)
