"""The decorator for a user's own predicates."""

from mlncoref.formulas.own.code import predicate

__all__ = ["predicate"]
