"""The formula sets, and the evidence predicates that they name."""

from mlncoref.formulas import predicates  # noqa: F401 (importing registers them)
from mlncoref.formulas.registry import PREDICATES

__all__ = ["PREDICATES"]
