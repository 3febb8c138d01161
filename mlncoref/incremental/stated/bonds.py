"""A cast and pins as constraints on one document's partition.

Mentions that are stated to be the same share a label. The first of them to be resolved binds the
label to its entity, and the others follow it. No entity takes two labels that must differ.
"""

import warnings
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import product
from operator import attrgetter

from mlncoref.document import Document
from mlncoref.errors import InputError, MlncorefWarning
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.entities import Entity
from mlncoref.incremental.links import Answer, Link
from mlncoref.incremental.stated.cast import Cast
from mlncoref.incremental.stated.files import Pin, Place, Role, Stated
from mlncoref.mentions.finder import find_markables
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.syntax import Tree
from mlncoref.results import Reason

Extent = tuple[int, int]
Label = Role | Extent  # of a pinned group without a role: the extent of one of its mentions


class Bonds:
    """What must and must not be one entity."""

    def __init__(self, stated: Stated, discourse: Discourse) -> None:
        self._stated, self._discourse = stated, discourse
        self._cast = Cast(stated.cast)
        self._pinned: dict[Extent, tuple[Label, Pin]] = {}
        self._apart: set[tuple[Label, Label]] = set()
        self._of_mention: dict[int, tuple[Label, Reason]] = {}
        self._of_entity: dict[int, tuple[Label, ...]] = {}
        self._last: dict[Label, Markable] = {}  # the one resolved last

    def pin(self, document: Document) -> None:
        """Find the pins' mentions before the document is read, and refuse contradictions."""
        found, file = [], self._stated.pins_file
        roles: dict[Extent, Role | None] = {}
        for pin in self._stated.pins_of(document.key):
            sides = [
                self._starting_at(place, document, roles) for place in (pin.mention, pin.other)
            ]
            if all(sides):
                one, other = max(product(*sides), key=lambda pair: _fitness(*pair))
                found.append((pin, (one.start, one.end), (other.start, other.end)))
            else:
                start = (pin.other if sides[0] else pin.mention).start
                _warn(
                    f"{file}, line {pin.line}: no mention starts at {start} "
                    f"({document.text[start : start + 20]!r}) in {document.key or 'the text'}, so "
                    "the pin is left out. Give the start of the whole phrase, with its article."
                )
        self._group(found, roles)

    def _starting_at(
        self, place: Place, document: Document, roles: dict[Extent, Role | None]
    ) -> list[Draft]:
        tokens = document.tokens
        token = bisect_right(tokens, place.start, key=attrgetter("start")) - 1
        if token < 0 or tokens[token].start != place.start:
            return []
        number = bisect_right(document.sentences, token, key=attrgetter("start")) - 1
        tree = Tree(tokens, document.sentences[number])
        near = find_markables(tree, self._discourse.knows("adverb_form"))
        found = [m for m in near if m.start == token and place.end in (-1, tokens[m.end - 1].end)]
        roles.update({(m.start, m.end): self._cast.role(m, near, tokens) for m in found})
        return found

    def _group(
        self, pins: Sequence[tuple[Pin, Extent, Extent]], roles: dict[Extent, Role | None]
    ) -> None:
        above: dict[Label, Label] = {extent: role for extent, role in roles.items() if role}
        lines: dict[Label, list[int]] = {}  # of the pins that made each group

        def top(label: Label) -> Label:
            while label in above:
                label = above[label]
            return label

        for pin, *extents in sorted(pins, key=lambda found: not found[0].same):
            one, other = sorted(map(top, extents), key=lambda label: not isinstance(label, Role))
            is_wrong = one != other and isinstance(other, Role) if pin.same else one == other
            if is_wrong:
                raise self._contradiction(pin, {one, other}, lines)
            if not pin.same:
                self._apart |= {(one, other), (other, one)}
            elif one != other:
                above[other] = one
                lines.setdefault(one, []).extend([*lines.pop(other, ()), pin.line])
        for pin, *extents in sorted(pins, key=lambda found: found[0].same):
            self._pinned.update({extent: (top(extent), pin) for extent in extents})

    def _contradiction(
        self, pin: Pin, labels: set[Label], lines: dict[Label, list[int]]
    ) -> InputError:
        roles = sorted(label for label in labels if isinstance(label, Role))
        others = [f"line {n}" for n in sorted(n for label in labels for n in lines.get(label, ()))]
        others += [f"{self._stated.cast_file}, line {role.line} ({role.name})" for role in roles]
        return InputError(
            f"{self._stated.pins_file}, line {pin.line}: the pin contradicts "
            f"{' and '.join(others) or 'itself'}. Change or remove one of them."
        )

    def read(self, mentions: Sequence[Markable]) -> None:
        """Label a sentence's mentions."""
        discourse, stated = self._discourse, self._stated
        for mention in mentions:
            label, pin = self._pinned.get((mention.start, mention.end), (None, None))
            if role := self._cast.role(mention, mentions, discourse.tokens):
                why = Reason("cast", (), 0.0, f"{stated.cast_file}, line {role.line}")
                discourse.trail.put(self._of_mention, mention.number, (label or role, why))
            elif label and pin:
                why = Reason("pin", (), 0.0, f"{stated.pins_file}, line {pin.line}")
                discourse.trail.put(self._of_mention, mention.number, (label, why))

    def concerns(self, mention: Markable) -> bool:
        return mention.number in self._of_mention

    def forced(self, mention: Markable) -> Link | None:
        """The link that the mention must get, if its label is bound."""
        label, why = self._of_mention[mention.number]
        if label not in self._last:
            return None
        answer = Answer(self._last[label], 1.0, (why,))
        return Link(mention, answer, (answer,), basis="pin" if why.formula == "pin" else "cast")

    def allows(self, mention: Markable, entity: Entity | None) -> bool:
        return entity is None or not self._differ([self._of_mention[mention.number][0]], entity)

    def allow_joining(self, one: Entity, other: Entity) -> bool:
        return not self._differ(self._of_entity.get(one.number, ()), other)

    def _differ(self, labels: Iterable[Label], entity: Entity) -> bool:
        return any(
            (a, b) in self._apart or (a != b and isinstance(a, Role) and isinstance(b, Role))
            for a, b in product(labels, self._of_entity.get(entity.number, ()))
        )

    def bind(self, mention: Markable, entity: Entity) -> None:
        """Note the entity that a labelled mention has gone to."""
        label = self._of_mention[mention.number][0]
        self._discourse.trail.put(self._last, label, mention)
        self._give(entity, [label])

    def join(self, kept: Entity, other: Entity) -> None:
        if other.number in self._of_entity:
            self._give(kept, self._of_entity[other.number])

    def _give(self, entity: Entity, labels: Iterable[Label]) -> None:
        held = dict.fromkeys((*self._of_entity.get(entity.number, ()), *labels))
        self._discourse.trail.put(self._of_entity, entity.number, tuple(held))

    def role(self, mentions: Iterable[Markable]) -> Role | None:
        """The cast's entry for a chain."""
        labels = (self._of_mention[m.number][0] for m in mentions if self.concerns(m))
        return next((label for label in labels if isinstance(label, Role)), None)

    def warn_of_unmatched(self, key: str) -> None:
        stated = self._stated
        for role in stated.cast:
            if role not in self._last:  # without the key, so that a run of many texts says it once
                _warn(
                    f"{stated.cast_file}, line {role.line} ({role.name}): no mention in a text. "
                    "If there is one, add it as an alias, spelled as it is there."
                )
        if stated.pins and not key and not stated.pins_of(key):
            _warn(
                f"{stated.pins_file}: the pins are for several documents. Give the text's doc_key."
            )


def _fitness(one: Draft, other: Draft) -> tuple[bool, bool, bool, int]:
    """Of mentions that start together (seine, seine Frau): those that agree, then the shortest."""
    return (
        (one.start, one.end) != (other.start, other.end),
        one.likely.agrees(other.likely),
        one.readings.agrees(other.readings),
        -one.end - other.end,
    )


def _warn(message: str) -> None:
    warnings.warn(message, MlncorefWarning, stacklevel=2)
