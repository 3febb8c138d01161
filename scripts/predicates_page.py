"""Write docs/predicates.md anew: `python scripts/predicates_page.py`."""

import re
from collections import defaultdict
from pathlib import Path

from mlncoref.formulas import PREDICATES, glossary
from mlncoref.formulas.instances import sources_of
from mlncoref.formulas.reference import sections, signature
from mlncoref.mln.instance import Predicate
from mlncoref.models.store import SHIPPED, load_model

PAGE = Path(__file__).resolve().parent.parent / "docs" / "predicates.md"
_MOST = 40  # values; a predicate with more is about words, and gets examples
_LISTS = {
    "Grammatical functions": glossary.FUNCTIONS,
    "Parts of speech": glossary.TAGS,
    "Determiners": glossary.DETERMINERS,
    "Categories": glossary.CATEGORIES,
    "Name types": glossary.NAME_TYPES,
    "Genders": glossary.GENDERS,
    "Kinds of agreement": glossary.AGREEMENTS,
    "Clause types": glossary.CLAUSES,
    "Topological fields": glossary.FIELDS,
    "Clause relations": glossary.CLAUSE_RELATIONS,
    "Speech relations": glossary.SPEECH_RELATIONS,
}
_NEEDS = {
    "knowledge": " Needs `--knowledge`.",
    "context": " Needs the frozen encoder.",
    "tuned": " Needs a tuned encoder.",
    "corpus": " Holds only in training.",
}
_OPENING = """\
# Predicates

The evidence that [formulas](formulas.md) can name. `python scripts/predicates_page.py` writes this
page.

`?p` is the mention that is being resolved, `?c` a candidate entity, and `?q` a second pronoun of
the sentence. A predicate without values is a flag. `3to4` means 3 or 4, `5up` means 5 or more, and
`Ahead` means that the candidate follows the mention. Values after "Among others" are those that the
shipped models have weights for; the predicate can take more.
"""


def weighed() -> dict[str, dict[str, int]]:
    """For each predicate, the values in the shipped models, with their greatest support."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for network in (load_model(name).network for name in SHIPPED):
        for template in network.formulas.templates:
            for key, weight in network.tables[template.name].items():
                for slot, value in zip(template.symbolic_slots, key, strict=False):
                    if slot.variable:
                        own = found[slot.predicate.name]
                        own[value] = max(own.get(value, 0), weight.support)
    return found


def _natural(value: str) -> tuple[int, str]:
    return int(found[0]) if (found := re.match(r"\d+", value)) else 10**9, value


def _values(predicate: Predicate, seen: dict[str, int]) -> str:
    if predicate.type == "real":
        return f"{len(predicate.dimensions):,} real-valued, such as `{predicate.dimensions[0]}`"
    known = glossary.CLOSED.get(predicate.name) or glossary.OPEN.get(predicate.name) or {}
    titles = [title for title, own in _LISTS.items() if known and known.items() <= own.items()]
    link = "".join(f" ([meanings](#{title.lower().replace(' ', '-')}))" for title in titles)
    if predicate.values:
        return " ".join(f"`{value}`" for value in predicate.values) + link
    shown = sorted(seen, key=_natural)
    if len(shown) > _MOST:
        shown = sorted(shown, key=seen.__getitem__, reverse=True)[:5]
    listed = " ".join(f"`{value}`" for value in shown)
    return f"Among others {listed}{link}" if shown else "As described" * (predicate.type == "value")


def page() -> str:
    lines, seen = [_OPENING], weighed()
    for title, members in sections(PREDICATES):
        lines += [f"## {title}", "", "| Predicate | Meaning | Values |", "|---|---|---|"]
        for each in members:
            needs = "".join(_NEEDS[source] for source in sources_of([each.name]))
            cells = f"`{signature(each)}`", each.doc + needs, _values(each, seen[each.name])
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
        lines.append("")
    lines += ["## What the values mean", ""]
    for title, meanings in _LISTS.items():
        lines += [f"### {title}", "", "| Value | Meaning |", "|---|---|"]
        lines += [*(f"| `{value}` | {said} |" for value, said in meanings.items()), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
