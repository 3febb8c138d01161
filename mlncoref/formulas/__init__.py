"""The formula sets, and the evidence predicates that they name."""

from mlncoref.formulas import context, knowledge, nouns, pronouns, speakers, talk
from mlncoref.formulas.registry import PREDICATES

__all__ = ["PREDICATES", "context", "knowledge", "nouns", "pronouns", "speakers", "talk"]
