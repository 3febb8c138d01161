"""Evidence predicates. Each is one function, whose name and docstring become the predicate's.

A predicate about the pronoun takes the question; one about a candidate or a pair also takes the
option. It returns a string, or a bool if it is a flag, or None where nothing holds. One about
"pronouns" is a flag, and takes the discourse and two pronouns of a sentence.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal, TypeVar, get_args

from mlncoref.formulas.glossary import CLOSED
from mlncoref.incremental.question import Family
from mlncoref.mln.instance import Predicate

About = Literal["pronoun", "candidate", "pair", "pronouns"]
Source = Literal["", "knowledge", "context", "tuned", "corpus"]
F = TypeVar("F", bound=Callable[..., Any])

ALL_FAMILIES: tuple[Family, ...] = get_args(Family)
NO_ANTECEDENT = "no_antecedent"


@dataclass(frozen=True, slots=True)
class Evidence:
    """How a predicate gets its values."""

    predicate: Predicate
    families: tuple[Family, ...]
    compute: Callable[..., Any]
    source: Source = ""  # what `compute` takes as its first argument; without it, nothing holds
    note: Callable[..., str] | None = None  # takes the same, and says what lies behind the value


EVIDENCE: dict[str, Evidence] = {}
PREDICATES: dict[str, Predicate] = {
    NO_ANTECEDENT: Predicate(
        NO_ANTECEDENT, "candidate", "flag", "The last candidate, which stands for no antecedent."
    )
}


def described(
    function: Callable[..., Any], about: About, dimensions: Sequence[str] = ()
) -> Predicate:
    """The predicate that a function stands for."""
    is_flag = function.__annotations__.get("return") in (bool, "bool") or about == "pronouns"
    kind: Any = "real" if dimensions else "flag" if is_flag else "value"
    doc = " ".join((function.__doc__ or "").split())
    return Predicate(function.__name__, about, kind, doc, tuple(dimensions))


def evidence_of(predicate: Predicate) -> Evidence:
    """That of a built-in predicate, or of a user's own, which suits every family."""
    if predicate.definition is None:
        return EVIDENCE[predicate.name]
    return Evidence(predicate, ALL_FAMILIES, predicate.definition.compute(predicate))


def predicate(
    about: About,
    *families: Family,
    source: Source = "",
    note: Callable[..., str] | None = None,
    dimensions: Sequence[str] = (),
) -> Callable[[F], F]:
    """Make a function a predicate of some families of questions: by default, of pronouns.

    With `dimensions` it is real-valued: it takes no option, and returns a row for each answer.
    """

    def register(function: F) -> F:
        name = function.__name__
        if name in PREDICATES:
            raise ValueError(f"There is a predicate {name} already.")
        values = tuple(CLOSED.get(name, ()))
        PREDICATES[name] = replace(described(function, about, dimensions), values=values)
        EVIDENCE[name] = Evidence(
            PREDICATES[name], families or ("pronoun",), function, source, note
        )
        return function

    return register


def steps(*starts: int) -> Callable[[int], str]:
    """Names for the ranges that begin at these numbers: steps(0, 1, 3) gives 0, 1to2 and 3up."""
    names: list[str] = []
    for start, stop in pairwise(starts):
        name = str(start) if stop == start + 1 else f"{start}to{stop - 1}"
        names += [name] * (stop - len(names))
    top, last = starts[-1], f"{starts[-1]}up"
    return lambda number: last if number >= top else names[number] if number >= 0 else "Ahead"


def words(text: str) -> frozenset[str]:
    """A small closed class of words, written with spaces between them."""
    return frozenset(text.split())
