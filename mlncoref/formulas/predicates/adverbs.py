"""Predicates for darüber, damit and the like, which more often stand for a clause than a phrase."""

from mlncoref.formulas.registry import predicate, steps
from mlncoref.incremental.question import Option, Question

_few = steps(0, 1, 2, 3, 5)


@predicate("pronoun", "adverb")
def adverb_form(q: Question) -> str:
    """The preposition inside the adverb."""
    return q.mention.preposition


@predicate("pronoun", "adverb")
def adverb_use(q: Question) -> str:
    """It announces a Clause, or is First in its sentence, after a Comma or a Noun, or Inside."""
    tokens, i = q.discourse.tokens, q.mention.head
    sentence = q.discourse.sentences[q.mention.sentence]
    later = range(i + 1, sentence.stop - 1)
    comma = next((j for j in later[:5] if tokens[j].text in (",", ":")), None)
    opens_clause = comma and tokens[comma + 1].tag.startswith(("KOU", "PW"))
    if opens_clause or any(tokens[j].dep == "re" and tokens[j].head == i for j in later):
        return "Clause"
    if i == sentence.start:
        return "First"
    before = tokens[i - 1].tag
    return "Comma" if before == "$," else "Noun" if before in ("NN", "PIS", "CARD") else "Inside"


@predicate("pronoun", "adverb")
def adverb_label(q: Question) -> str:
    """The parser's label for the adverb, and the class of the word that it hangs on."""
    token = q.discourse.tokens[q.mention.head]
    return f"{token.dep} {q.discourse.tokens[token.head].tag[:1]}"


@predicate("pronoun", "adverb")
def adverb_verb(q: Question) -> str:
    """The preposition with the verb of its clause."""
    return f"{q.mention.preposition} {q.mention.clause.verb}".strip()


@predicate("pair", "adverb")
def adverb_distance(q: Question, c: Option) -> str:
    """The candidate stands in the same Clause or Sentence, or Before it."""
    if c.mention.clause is q.mention.clause:
        return "Clause"
    return "Sentence" if c.mention.sentence == q.mention.sentence else "Before"


@predicate("pair", "adverb")
def adverb_rank(q: Question, c: Option) -> str:
    """How many candidates stand nearer, apart from attributes."""
    return _few(sum([other.mention.governor < 0 for other in q.options[: c.rank]]))
