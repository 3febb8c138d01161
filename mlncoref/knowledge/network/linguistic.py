"""The paper's linguistic features as triplets: plurality, and animacy and gender (AG)."""

from collections.abc import Iterable, Iterator, Sequence

from mlncoref.document import Document, Span, Token
from mlncoref.german.lexicon.words import first_name_gender, noun_class
from mlncoref.knowledge.preferences.arguments import dependents, is_name, is_noun, lemma
from mlncoref.knowledge.triplets.store import Store, Triplet

SOURCE = "linguistic"
PLURALITY, AG = "plurality", "AG"
VALUES = ("singular", "plural", "male", "female", "neutral", "inanimate", "m", "f", "n")

_SEXES = {"m": "male", "f": "female"}
_INSIDE_A_PHRASE = {"compound", "pnc", "nk"}
_OUTSIDE_A_PHRASE = {"punct", "appos", "app", "rc"}
_CONJUNCTS = {"conj", "cc", "cd", "cj"}
_ENGLISH = {
    word: values
    for words, values in (
        ("he him his", ("singular", "male")),
        ("she her hers", ("singular", "female")),
        ("it its this that", ("singular", "inanimate")),
        ("they them their theirs these those", ("plural", "")),
    )
    for word in words.split()
}


def noun_phrases(tokens: Sequence[Token], sentence: range) -> list[Span]:
    """Each noun with the words that depend on it. A coordination comes whole and in parts."""
    below = dependents(tokens, sentence)

    def extent(head: int, left_out: set[str]) -> Span:
        inside = [head, *(c for c in below[head] if tokens[c].dep not in left_out)]
        for i in (pending := inside[1:]):
            pending += below[i]
        inside += pending
        start, end = min(inside), max(inside) + 1
        while end - 1 > head and not any(map(str.isalnum, tokens[end - 1].text)):
            end -= 1
        return Span(start, end, head)

    found = []
    for i in sentence:
        token = tokens[i]
        inside = token.dep in _INSIDE_A_PHRASE and is_noun(tokens[token.head])
        if is_noun(token) and not inside:
            part = extent(i, _OUTSIDE_A_PHRASE | _CONJUNCTS)
            if token.dep == "nk":  # in TIGER, the article and the noun both hang on the preposition
                start = min([part.start, *(c for c in below[token.head] if tokens[c].dep == "nk")])
                part = part._replace(start=start)
            found.append(part)
            if any(tokens[child].dep in ("conj", "cd") for child in below[i]):
                found.append(Span(part.start, extent(i, _OUTSIDE_A_PHRASE).end, i))
    return list(dict.fromkeys(found))


def features(tokens: Sequence[Token], span: Span, language: str, store: Store) -> list[Triplet]:
    """The triplets of a noun phrase or a pronoun. `store` may know the AG of its head."""
    head = tokens[span.head]
    phrase = " ".join(token.text for token in tokens[span.start : span.end])
    if language == "en" and not is_noun(head):
        number, kind = _ENGLISH.get(head.text.lower(), ("", ""))
        said = [(PLURALITY, number), (AG, kind)]
    elif head.tag == "PPOSAT":  # its morphology is that of the thing possessed
        genders = "mn" if head.text.lower().startswith("sein") else ("f", "plural")
        said = [("possessor", value) for value in genders]
    else:
        inside = tokens[span.head + 1 : span.end]
        joined = any(t.head == span.head and t.dep in ("conj", "cd") for t in inside)
        plural = joined or head.number == "p" or head.tag in ("NNS", "NNPS")
        said = [(PLURALITY, "plural" if plural else "singular")]
        if is_noun(head):
            said.append((AG, _animacy(tokens, span, language, store)))
        if language == "de" and not plural:
            said.append(("gender", head.gender))
    return [Triplet(phrase, relation, value, SOURCE) for relation, value in said if value]


def _animacy(tokens: Sequence[Token], span: Span, language: str, store: Store) -> str:
    head = tokens[span.head]
    words = [token.text for token in tokens[span.start : span.head + 1] if is_name(token)]
    if head.name_type == "PER":
        titles = {"Mr": "m", "Sir": "m", "Mrs": "f", "Ms": "f", "Miss": "f", "Lady": "f"}
        sexes = (titles.get(word.rstrip(".")) or first_name_gender(word) for word in words)
        return _SEXES.get(next(filter(None, sexes), ""), "neutral")
    if stated := [t.tail for t in store.about(head.text, lemma(head)) if t.relation == AG]:
        return stated[0]
    if language == "en" or is_name(head):
        return "inanimate" if head.name_type else ""
    kind = noun_class(lemma(head))
    if kind == "person":
        return _SEXES.get(head.gender, "neutral")
    return "neutral" if kind == "animal" else "inanimate"


def of_documents(documents: Iterable[Document], language: str, store: Store) -> Iterator[Triplet]:
    """The triplets of every noun phrase in parsed documents."""
    for document in documents:
        for sentence in document.sentences:
            for span in noun_phrases(document.tokens, sentence):
                yield from features(document.tokens, span, language, store)
