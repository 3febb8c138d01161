"""Predicates on the words and the order of clauses, and on two pronouns of a sentence."""

from collections.abc import Sequence

from mlncoref.document import Token
from mlncoref.formulas.registry import predicate
from mlncoref.incremental.discourse import Discourse
from mlncoref.incremental.question import Option, Question
from mlncoref.mentions.markable import Markable

_ARGUMENTS = ("Subj", "Acc", "Dat")


def _dependents(discourse: Discourse, mention: Markable, head: int) -> list[int]:
    tokens = discourse.tokens
    return [i for i in discourse.sentences[mention.sentence] if tokens[i].head == head != i]


def connector_of(discourse: Discourse, mention: Markable) -> str:
    """The subordinating conjunction of the mention's clause, or else the coordinating one."""
    tokens: Sequence[Token] = discourse.tokens
    top = mention.clause.top
    near = (tokens[top].head, *_dependents(discourse, mention, top))
    words = (tokens[i].text.lower() for i in near if tokens[i].tag == "KON" and i < top)
    return (mention.clause.connector or next(words, "")).replace("daß", "dass")


def field_of(discourse: Discourse, mention: Markable) -> str:
    """The topological field of the mention's head within its clause; "" without a verb."""
    tokens, clause = discourse.tokens, mention.clause
    if clause.type == "Verbless":
        return ""
    verbs = [clause.top]
    for verb in verbs:
        verbs += [
            i
            for i in _dependents(discourse, mention, verb)
            if tokens[i].dep == "svp"
            or (tokens[i].dep == "oc" and tokens[i].tag[2:] in ("INF", "PP"))
        ]
    asks = any(tokens[i].tag[:2] == "PW" for i in _dependents(discourse, mention, clause.top))
    if clause.connector or clause.type in ("Rel", "Inf") or (asks and clause.type != "Main"):
        if any(
            word.tag[:4] in ("PREL", "PWAT") for word in tokens[mention.start : mention.head + 1]
        ):
            return "C"
        return "NF" if mention.head > max(verbs) else "MF"
    if mention.head < clause.top:
        return "VF"
    return "NF" if mention.head > max(verbs) > clause.top else "MF"


@predicate("pronoun")
def connector(q: Question) -> str | None:
    """The lemma of the conjunction that opens the pronoun's clause: weil, obwohl, denn, aber."""
    return connector_of(q.discourse, q.mention) or None


@predicate("pronoun")
def pronoun_field(q: Question) -> str | None:
    """The pronoun's topological field in its own clause, as the dependency parse shows it."""
    return field_of(q.discourse, q.mention) or None


@predicate("candidate")
def antecedent_field(q: Question, c: Option) -> str | None:
    """The topological field of the entity's last mention in its own clause."""
    return field_of(q.discourse, c.mention) or None


@predicate("candidate")
def antecedent_verb(q: Question, c: Option) -> str | None:
    """The lemma of the full verb, with its particle, in the clause of the entity's last mention."""
    return c.mention.clause.verb or None


@predicate("candidate")
def antecedent_lemma(q: Question, c: Option) -> str | None:
    """The lemma of the head of the entity's last mention, in lower case."""
    return c.mention.lemma or None


@predicate("pronouns")
def same_clause(discourse: Discourse, p: Markable, q: Markable) -> bool:
    """The two pronouns stand in one clause."""
    return p.clause is q.clause


@predicate("pronouns")
def co_arguments(discourse: Discourse, p: Markable, q: Markable) -> bool:
    """The two are different arguments of one verb: subject, accusative or dative object."""
    different = p.function != q.function and p.function in _ARGUMENTS and q.function in _ARGUMENTS
    return different and p.clause is q.clause


@predicate("pronouns")
def same_function(discourse: Discourse, p: Markable, q: Markable) -> bool:
    """The two have the same grammatical function."""
    return p.function == q.function


@predicate("pronouns")
def same_paradigm(discourse: Discourse, p: Markable, q: Markable) -> bool:
    """The two are forms of one pronoun, as "er" and "ihm" are."""
    return p.lemma == q.lemma


@predicate("pronouns")
def precedes(discourse: Discourse, p: Markable, q: Markable) -> bool:
    """The first stands before the second. It makes a symmetric formula count once, not twice."""
    return p.head < q.head
