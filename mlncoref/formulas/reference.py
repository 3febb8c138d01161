"""The predicates and their values, listed for the terminal and for docs/predicates.md."""

from collections.abc import Iterator, Mapping

from mlncoref.formulas.instances import families_of
from mlncoref.formulas.registry import ALL_FAMILIES, NO_ANTECEDENT
from mlncoref.mln.instance import Predicate
from mlncoref.mln.language.formula import SUBJECTS

_TITLES = {
    "pronoun": "Third-person pronouns",
    "noun": "Names and noun phrases",
    "speaker": "Speakers and addressees",
    "adverb": "Pronominal adverbs",
    "member": "Members of groups",
    "join": "Joining two entities",
}


def signature(predicate: Predicate) -> str:
    last = {"flag": (), "value": ("value",), "real": ("dimension",)}[predicate.type]
    return f"{predicate.name}({', '.join(SUBJECTS[predicate.about] + last)})"


def sections(predicates: Mapping[str, Predicate]) -> Iterator[tuple[str, list[Predicate]]]:
    built_in = [each for each in predicates.values() if each.definition is None]
    for family in ALL_FAMILIES:
        title = _TITLES.get(family, f"{family.capitalize()}s")
        yield (
            title,
            [e for e in built_in if e.name == NO_ANTECEDENT or family in families_of([e.name])],
        )
    if own := [each for each in predicates.values() if each.definition]:
        yield "Your own", own


def listing(predicates: Mapping[str, Predicate]) -> str:
    blocks = []
    for title, members in sections(predicates):
        lines = [title]
        for each in members:
            values = [f"      Values: {', '.join(each.values)}"] * bool(each.values)
            lines += [f"  {signature(each)}", f"      {each.doc}", *values]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
