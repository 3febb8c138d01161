"""The values that predicates take, and what they mean."""

from collections.abc import Mapping, Sequence

from mlncoref.mln.language.formula import Template

Meanings = Mapping[str, str]

FUNCTIONS = {
    "Subj": "subject",
    "Acc": "accusative object",
    "Dat": "dative object",
    "Gen": "genitive, as an attribute or an object",
    "Det": "determiner of a noun, as a possessive is",
    "Pred": "predicate noun",
    "Label": "label of a speaker",
    "Signature": "name under a letter",
    "PrepObj": "prepositional object",
    "PP": "in a prepositional phrase that is an adverbial",
    "NounPP": "in a prepositional phrase that hangs on a noun (das Haus am See)",
    "Agent": "agent of a passive (vom Lotsen)",
    "As": "after als or wie (als Lotse)",
    "App": "apposition",
    "Address": "form of address",
    "Root": "head of a sentence without a verb",
    "Other": "any other function",
}
TAGS = {
    "PPER": "personal pronoun (er, sie)",
    "PPOSAT": "possessive pronoun (sein, ihr)",
    "PRELS": "relative pronoun",
    "PDS": "demonstrative pronoun (der, dieser)",
    "ES": "the pronoun es",
    "PIS": "indefinite pronoun, or a word that stands in for a noun",
    "NN": "common noun",
    "NE": "proper name",
}
DETERMINERS = {
    "Def": "definite article",
    "Indef": "indefinite article",
    "Dem": "demonstrative",
    "Poss": "possessive, or a genitive before the noun",
    "Quant": "quantifier or number",
    "Bare": "no determiner",
    "Name": "a name",
    "Pronoun": "a pronoun",
    "Coord": "a coordination",
}
CATEGORIES = {
    "person": "a person",
    "animal": "an animal",
    "group": "an organisation or other group",
    "place": "a place",
    "time": "a time",
    "thing": "anything else",
    "name": "a name of which nothing is known",
    "unknown": "known only from pronouns",
}
CLAUSES = {
    "Main": "main clause",
    "Sub": "clause opened by a subordinating conjunction",
    "Rel": "relative clause",
    "Comp": "embedded clause without a conjunction",
    "Inf": "infinitive with zu",
    "Verbless": "no verb",
    "Coord": "later conjunct of a coordination of clauses",
}
FIELDS = {
    "VF": "Vorfeld, before the finite verb of a main clause",
    "C": "the relative or interrogative phrase that opens a verb-final clause",
    "MF": "Mittelfeld, between the verbal brackets",
    "NF": "Nachfeld, after the verbs at the end",
}
NAME_TYPES = {
    "PER": "name of a person",
    "ORG": "name of an organisation",
    "LOC": "name of a place",
    "GPE": "name of a country or town, from a treebank's own annotation",
    "OTH": "other name",
}
GENDERS = {
    "Masc": "masculine singular",
    "Fem": "feminine singular",
    "Neut": "neuter singular",
    "Plur": "plural",
    "Open": "several readings agree",
}
AGREEMENTS = {
    "Full": "agrees in gender and number",
    "Open": "agrees, but the entity's gender is not known",
    "Natural": "agrees by sex, not by grammar (das Mädchen … sie)",
    "Collective": "a plural pronoun for a singular group (das Paar … sie)",
    "AgainstVerb": "agrees only in a number that the pronoun's verb speaks against",
    "Doubtful": "agrees only in an unlikely reading of the entity",
    "Proposed": "offered by the encoder alone",
}
CLAUSE_RELATIONS = {
    "Earlier": "in an earlier sentence",
    "OwnSubject": "subject of the pronoun's clause",
    "UpperSubject": "subject of the clause above the pronoun's",
    "LaterOwnSubject": "subject of the pronoun's clause, after the pronoun",
    "LaterUpperSubject": "subject of the clause above, after the pronoun",
    "Same": "elsewhere in the pronoun's clause",
    "Above": "in a clause above the pronoun's",
    "Below": "in a clause below the pronoun's",
    "Beside": "in another clause of the sentence",
}
SPEECH_RELATIONS = {
    "Narration": "both outside direct speech",
    "OutOfSpeech": "the pronoun in narration, the entity lately mentioned only in speech",
    "OutOfSpeechKnown": "the same, but the entity was lately in the narration too",
    "IntoSpeech": "the pronoun in speech, the entity in narration",
    "SameTurn": "both in one turn of speech",
    "OtherTurn": "in different turns",
    "Speaker": "the entity speaks the pronoun",
    "Addressee": "the entity was last a form of address",
}


def _plain(values: str) -> Meanings:
    """Values that the predicate's own description explains."""
    return dict.fromkeys(values.split(), "")


_FEW, _MANY = "Ahead 0 1 2 3to4 5up", "Ahead 0 1 2 3 4to5 6to9 10to19 20up"
_SHARED: list[tuple[Meanings, str]] = [
    (FUNCTIONS, "pronoun_function antecedent_function possessed_function noun_function"),
    (FUNCTIONS, "phrase_function entity_function"),
    (DETERMINERS, "determiner noun_type phrase_determiner entity_determiner"),
    (CATEGORIES, "category possessed phrase_category"),
    (CLAUSES, "clause_type antecedent_clause"),
    (FIELDS, "pronoun_field antecedent_field"),
    ({tag: TAGS[tag] for tag in ("PPER", "PPOSAT", "PRELS", "PDS", "ES")}, "has_pos"),
    (NAME_TYPES, "ne_type"),
    (GENDERS, "gender"),
    (AGREEMENTS, "agreement"),
    (CLAUSE_RELATIONS, "clause_relation"),
    (SPEECH_RELATIONS, "speech_relation"),
    (_plain("Animate Inanimate"), "animacy"),
    ({"Old": "mentioned more than once", "New": "mentioned once"}, "discourse_status"),
    (_plain("Story Report"), "text_type"),
    (_plain("First Early Frame Late"), "pronoun_place"),
    (_plain("Self Man Speaker Before After Missing"), "clause_subject"),
    (_plain("Dominant Most Less"), "prominence"),
    (_plain("Sure Likely Unsure Doubtful"), "certainty"),
    (_plain("Conjunct Attribute Opening Free"), "embedding"),
    (_plain("Same Other Noun NounAfterPronoun"), "former_pronoun"),
    (_plain("Speaker Addressee"), "last_voice"),
    (_plain("Here Part Elsewhere Nowhere"), "relative_attachment"),
    (_plain("Weather Idiom Extraposition Placeholder Cleft Plain"), "es_use"),
    (_plain("Ahead 0 1 2 3 4to6 7to12 13up"), "sentence_distance"),
    (_plain("Ahead 1 2 3 4 5to6 7to9 10to14 15to24 25up"), "mention_distance"),
    (
        _plain("Ahead 0to1 2 3to4 5to7 8to11 12to17 18to25 26to39 40to59 60to99 100up"),
        "token_distance",
    ),
    (_plain("0 1 2 3to4 5up"), "rank subject_rank recent_mentions pronoun_run"),
    (_plain("0 1 2 3 4to5 6to9 10to19 20up"), "chain_length"),
    (_plain(f"{_FEW} Never"), "subject_distance"),
    (_plain(f"{_FEW} Nowhere"), "best_agreement"),
    (_plain(f"{_MANY} Never"), "noun_distance"),
]
CLOSED: dict[str, Meanings] = {name: own for own, names in _SHARED for name in names.split()}
"""All the values of a predicate. A formula that names another is refused."""

OPEN: dict[str, Meanings] = {
    "antecedent_pos": TAGS,
    "relative_host": FUNCTIONS | {"Whole": "no attribute", "Measured": "after Art, Menge or Teil"},
    "member_function": FUNCTIONS,
    "participant_function": FUNCTIONS,
}
"""The meanings of some values of predicates that have more."""


def meaning(predicate: str, value: str) -> str:
    """A value in plain words, or "" if it speaks for itself."""
    known = CLOSED.get(predicate) or OPEN.get(predicate, {})
    return known.get(value) or ("after the mention" if value == "Ahead" else "")


def gloss(template: Template, values: Sequence[str]) -> str:
    """What a formula is about, then the values of one reason in plain words."""
    said = "; ".join(
        meaning(name := slot.predicate.name, value) or f"{name.replace('_', ' ')}: {value}"
        for slot, value in zip(template.symbolic_slots, values, strict=False)
    )
    return " – ".join(filter(None, [template.doc.rstrip("."), said]))
