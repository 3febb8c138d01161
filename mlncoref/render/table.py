"""One row per pronoun, or one per entity. By default, written the way a German Excel reads it."""

import csv
import io
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from mlncoref.dialects import GERMAN, Dialect
from mlncoref.render.view import View, one_line
from mlncoref.results import Mention, Result

PRONOUN_COLUMNS = (
    *("doc_key", "sentence", "char_start", "char_end", "pronoun", "kind"),
    *("antecedent", "antecedent_start", "antecedent_end", "probability", "chain", "chain_name"),
    *("runner_up", "runner_up_probability", "context"),
)
ENTITY_COLUMNS = (
    *("doc_key", "chain", "name", "aliases", "type", "gender", "number", "members"),
    *("mentions", "names", "nouns", "pronouns", "speaks", "addressed"),
    *("first_sentence", "last_sentence"),
)
NO_ANTECEDENT = "(none)"

Row = Sequence[object]


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a table lists and how it is written. `keep` names columns of the input to carry."""

    entities: bool = False
    dialect: Dialect = GERMAN
    keep: tuple[str, ...] = ()

    @property
    def header(self) -> str:
        """The column names. Without a byte-order mark, a German Excel misreads umlauts."""
        own = ENTITY_COLUMNS if self.entities else PRONOUN_COLUMNS
        kept = (f"input_{name}" if name.lower() in own else name for name in self.keep)
        return "\ufeff" * (self.dialect.decimal == ",") + self._lines([(*own, *kept)])

    def __call__(self, result: Result) -> str:
        """The rows of one document."""
        fields = cast(dict[str, Any], result.document.source.get("fields", {}))
        kept = [fields.get(name) for name in self.keep]
        view = View(result)
        rows = _entities(view) if self.entities else _pronouns(view)
        return self._lines((result.doc_key, *row, *kept) for row in rows)

    def _lines(self, rows: Iterable[Row]) -> str:
        out = io.StringIO()
        csv.writer(out, delimiter=self.dialect.delimiter).writerows(
            map(self._cell, row) for row in rows
        )
        return out.getvalue()

    def _cell(self, value: object) -> str:
        if isinstance(value, float):
            return str(value).replace(".", self.dialect.decimal)
        if not isinstance(value, str):
            return "" if value is None else one_line(json.dumps(value, ensure_ascii=False))
        text = one_line(value)
        starts_formula = unicodedata.normalize("NFKC", text[:1]).startswith(("=", "+", "-", "@"))
        return "'" + text if starts_formula else text


class _Probability(float):
    def __str__(self) -> str:
        return f"{self:.4f}"


def _pronouns(view: View) -> Iterator[Row]:
    def words(mention: Mention | None) -> str:
        return view.words(mention) if mention else ""

    for decision in view.pronouns:
        pronoun, antecedent = decision.mention, decision.antecedent
        second = next((c for c in decision.candidates if c.antecedent != antecedent), None)
        yield (
            view.sentence_number(pronoun),
            pronoun.char_start,
            pronoun.char_end,
            words(pronoun),
            pronoun.kind,
            words(antecedent),
            antecedent.char_start if antecedent else None,
            antecedent.char_end if antecedent else None,
            _Probability(decision.probability),
            view.chain_number(pronoun),
            words(view.name(pronoun)),
            (words(second.antecedent) or NO_ANTECEDENT) if second else None,
            _Probability(second.probability) if second else None,
            view.marked_sentence(pronoun),
        )


def _entities(view: View) -> Iterator[Row]:
    speaks = Counter(turn.speaker for turn in view.result.speech)
    addressed = Counter(turn.addressee for turn in view.result.speech)
    for index, (chain, entity) in enumerate(zip(view.result.chains, view.entities, strict=True)):
        kinds = Counter("pronoun" if m.is_pronoun else m.kind for m in chain.mentions)
        yield (
            index + 1,
            entity.name,
            " | ".join(entity.aliases),
            entity.type,
            entity.gender,
            entity.number,
            " | ".join(map(view.label, entity.member_mentions)),
            len(chain.mentions),
            *(kinds[kind] for kind in ("name", "noun", "pronoun")),
            speaks[index],
            addressed[index],
            view.sentence_number(chain.mentions[0]),
            view.sentence_number(chain.mentions[-1]),
        )
