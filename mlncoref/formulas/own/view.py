"""What an own predicate sees. docs/formulas.md lists every attribute; none can be changed."""

from collections.abc import Mapping
from typing import NamedTuple

from mlncoref.formulas.predicates.clauses import connector_of, field_of
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable


class Word(NamedTuple):
    text: str
    lemma: str
    tag: str
    dep: str
    gender: str
    number: str
    case: str


def _words(discourse: Discourse, start: int, end: int) -> tuple[Word, ...]:
    return tuple(
        Word(t.text, t.lemma, t.tag, t.dep, t.gender, t.number, t.case)
        for t in discourse.tokens[start:end]
    )


class Mention:
    __slots__ = ("_discourse", "_own")

    def __init__(self, discourse: Discourse, mention: Markable) -> None:
        self._discourse, self._own = discourse, mention

    lemma = property(lambda self: self._own.lemma)
    tag = property(lambda self: self._own.tag)
    kind = property(lambda self: self._own.kind)
    function = property(lambda self: self._own.function)
    preposition = property(lambda self: self._own.preposition)
    determiner = property(lambda self: self._own.determiner)
    start = property(lambda self: self._own.start)
    end = property(lambda self: self._own.end)
    sentence = property(lambda self: self._own.sentence)
    clause_type = property(lambda self: self._own.clause.type)
    verb = property(lambda self: self._own.clause.verb)
    connector = property(lambda self: connector_of(self._discourse, self._own))
    field = property(lambda self: field_of(self._discourse, self._own))

    @property
    def words(self) -> tuple[Word, ...]:
        return _words(self._discourse, self._own.start, self._own.end)

    @property
    def head(self) -> Word:
        return _words(self._discourse, self._own.head, self._own.head + 1)[0]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def columns(self) -> Mapping[str, str]:
        names = self._discourse.columns
        return {name: self._discourse.column(name, self._own.head) for name in names}


class Candidate:
    __slots__ = ("_discourse", "_own")

    def __init__(self, discourse: Discourse, option: Option) -> None:
        self._discourse, self._own = discourse, option

    rank = property(lambda self: self._own.rank)
    category = property(lambda self: self._own.entity.category)
    name_type = property(lambda self: self._own.entity.name_type)

    @property
    def mention(self) -> Mention:
        return Mention(self._discourse, self._own.mention)

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return tuple(Mention(self._discourse, each) for each in self._own.entity.mentions)


class Query:
    __slots__ = ("_own",)

    def __init__(self, question: Question) -> None:
        self._own = question

    in_speech = property(lambda self: self._own.turn is not None)

    @property
    def mention(self) -> Mention:
        return Mention(self._own.discourse, self._own.mention)

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return tuple(Candidate(self._own.discourse, option) for option in self._own.options)

    @property
    def words(self) -> tuple[Word, ...]:
        sentence = self._own.discourse.sentences[self._own.mention.sentence]
        return _words(self._own.discourse, sentence.start, sentence.stop)
