"""The formula sets, and the evidence predicates that they name."""

from mlncoref.formulas import (  # noqa: F401 (importing a module registers its predicates)
    context,
    expletives,
    knowledge,
    nouns,
    pronouns,
    relatives,
    speakers,
    talk,
)
from mlncoref.formulas.registry import PREDICATES

__all__ = ["PREDICATES"]
