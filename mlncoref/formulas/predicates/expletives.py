"""Predicates that tell an expletive "es" from one that refers."""

from mlncoref.formulas.registry import predicate, words
from mlncoref.incremental.question import Question

_WEATHER = words("regnen schneien hageln donnern blitzen nieseln stürmen dämmern tauen dunkeln")
_AMBIENT = words("spät früh Zeit Abend Nacht Morgen Mittag Uhr Winter Sommer soweit")
_REPORTING = words("sagen zeigen beschließen fordern ankündigen mitteilen versuchen")
_IDIOMS = {  # impersonal verbs, with the words that make them so
    **dict.fromkeys(["geben", "mangeln", "bedürfen", "hapern", "wimmeln"], ()),
    **dict.fromkeys(["gehen", "handeln", "drehen"], ("um", "darum", "gut", "schlecht", "besser")),
    **dict.fromkeys(["kommen", "ankommen"], ("zu", "dazu", "auf", "darauf")),
    **dict.fromkeys(["heißen", "gelten"], ("in", "darin", "dort")),
    "fehlen": ("an",),
    "aussehen": ("so", "danach", "anders"),
    "tun": ("leid",),
}


@predicate("pronoun")
def parser_label(q: Question) -> str:
    """The pronoun's label in the parse, which has "ep" and "ph" for some expletives."""
    return q.discourse.tokens[q.mention.head].dep


@predicate("pronoun")
def clause_frame(q: Question) -> str:
    """What else the pronoun's verb takes: a clause, an object, a predicative, or nothing."""
    clause = q.mention.clause
    parts = (
        "Clause" * clause.has_complement,
        "Object" * (clause.has_object and q.mention.function != "Acc"),
        clause.predicate_tag,
        "Passive" * clause.passive,
    )
    return "".join(parts) or "Bare"


@predicate("pronoun")
def next_clause(q: Question) -> str:
    """How the sentence goes on after the next comma: dass, zu, wenn, a w-word, other, or end."""
    tokens = q.discourse.tokens
    stop = min(q.discourse.sentences[q.mention.sentence].stop, q.mention.head + 30)
    comma = next((i for i in range(q.mention.end, stop - 1) if tokens[i].text in ",:"), None)
    if comma is None:
        return "End"
    word = tokens[comma + 1]
    if word.tag in ("KOUS", "KOUI"):
        return word.text.lower()
    if word.tag[:2] in ("PW", "PR"):
        return word.tag[:4]
    for token in tokens[comma + 1 : stop]:
        if token.tag in ("PTKZU", "VVIZU"):
            return "zu"
        if token.text == "," or token.tag.endswith("FIN"):
            break
    return "Other"


@predicate("pronoun")
def es_use(q: Question) -> str | None:
    """The construction of "es": Weather, Idiom, Extraposition, Placeholder, Cleft, or Plain."""
    pronoun = q.mention
    if pronoun.kind != "es":
        return None
    clause, tokens = pronoun.clause, q.discourse.tokens
    near = {token.lemma.lower() for token in tokens[max(0, pronoun.head - 2) : pronoun.head + 7]}
    if clause.verb in _WEATHER or clause.predicate in _AMBIENT:
        return "Weather"
    needed = _IDIOMS.get(clause.verb)
    if needed is not None and (not needed or not near.isdisjoint(needed)):
        return "Idiom"
    following = next_clause(q)
    if following in ("dass", "daß", "zu", "ob", "PWAV", "PWS") and clause.verb not in _REPORTING:
        return "Extraposition"
    if clause.verb == "sein" and (following == "PREL" or clause.number == "p"):
        return "Cleft"
    is_first = q.discourse.sentences[pronoun.sentence].start == pronoun.head
    return "Placeholder" if is_first and clause.number == "p" else "Plain"


@predicate("pronoun")
def impersonal(q: Question) -> bool:
    """The pronoun is the "es" of a verb of weather or time, or of an impersonal idiom."""
    return es_use(q) in ("Weather", "Idiom")
