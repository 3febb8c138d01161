"""The input again, with each pronoun's antecedent in brackets after it, or in its place."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from mlncoref.document import Token
from mlncoref.errors import UsageError
from mlncoref.german import phrases, substitution
from mlncoref.render import chunks
from mlncoref.render.view import View
from mlncoref.results import Chain, Mention, Result

LONGEST_LABEL = 10
SURE_ENOUGH = 0.5  # a pronoun whose link is less likely than this is never replaced

Edit = tuple[int, int, str]
"""Code points [start, end) of the input, and what stands there instead."""

Mode = bool | Literal["safe"]
"""Whether to substitute: not at all, wherever the grammar allows, or only where it is safe."""

# A capital on a word whose tag starts so comes from the start of a sentence.
_SMALL_WORDS = ("ART", "P", "CARD", "ADV", "ADJD")
_SENTENCE_OPENERS = frozenset("\"'„“‚‘»«›‹:–—-(")
_FOR_BRACKETS = str.maketrans("[]\ufffd", "()?", "\ufeff")


def resolved_text(
    result: Result, *, substitute: Mode = False, threshold: float | None = None
) -> str:
    """The text with each pronoun's antecedent in brackets, or in its place where that fits.

    substitute: "safe" is for search chunks. It adds no brackets, leaves quotations alone, expands
        descriptions, and follows only links that are very likely.
    threshold: how likely they must be. By default, what was measured for the model.
    """
    return edited(result.text, edits(result, substitute, threshold))


def edited(text: str, changes: Iterable[Edit]) -> str:
    """The text with the changes, which are in order."""
    pieces = []
    done = 0
    for start, end, new in changes:
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def check(substitute: Mode, threshold: float | None) -> None:
    if substitute not in (False, True, "safe", None):
        raise UsageError(f"substitute is {substitute!r}. Choose False, True or 'safe'.")
    if threshold is not None and substitute != "safe":
        raise UsageError("A threshold belongs to safe substitution. Give substitute='safe'.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"The threshold is {threshold}. Give a probability from 0 to 1.")


def edits(
    result: Result, substitute: Mode = False, threshold: float | None = None
) -> Iterator[Edit]:
    """What turns the input into the resolved text."""
    check(substitute, threshold)
    tokens = result.document.tokens
    notes: dict[int, str] = {}
    if substitute == "safe":
        found = chunks.replacements(result, threshold)
        words = {at: new for each in found for at, new in each.edits.items()}
    else:
        words, notes = _everywhere(result, bool(substitute))
    for number in sorted(words.keys() | notes.keys()):
        token = tokens[number]
        if number in words:
            yield token.start if words[number] else tokens[number - 1].end, token.end, words[number]
        if number in notes:
            yield token.end, token.end, notes[number]


def _everywhere(result: Result, substitute: bool) -> tuple[substitution.Edits, dict[int, str]]:
    """New words, and the brackets after the pronouns that stay, each by its token."""
    view = View(result)
    tokens = result.document.tokens
    words: substitution.Edits = {}
    notes: dict[int, str] = {}
    unsure = {
        d.mention.order for d in result.decisions if d.antecedent and d.probability < SURE_ENOUGH
    }
    for chain in result.chains:
        if chain.name is None:
            continue
        label = f" [{_label(chain.name, view)}]"
        ways = phrases.phrases(chain, tokens) if substitute else []
        for pronoun, stands_clear in _pronouns(chain, tokens):
            replaceable = stands_clear and pronoun.order not in unsure
            tried = (substitution.substitute(pronoun, way, tokens) for way in ways if replaceable)
            found = next(filter(None, tried), None)
            if found and not found.keys() & words.keys():
                words.update(found)
            else:
                notes[pronoun.end - 1] = label
    return words, notes


def _pronouns(chain: Chain, tokens: Sequence[Token]) -> Iterator[tuple[Mention, bool]]:
    """Each pronoun but the reflexives, and whether it stands clear of the chain's noun phrases."""
    taken = {
        number
        for mention in chain.mentions
        if not mention.is_pronoun
        for number in range(mention.start, mention.end)
    }
    for mention in chain.mentions:
        if mention.is_pronoun and mention.kind != "reflexive":
            # In "er, der Lotse" the noun phrase is there already.
            apposed = mention.end + 1 in taken and tokens[mention.end].text == ","
            yield mention, not (apposed or mention.start in taken)


def _label(name: Mention, view: View) -> str:
    """The name as it would be written inside a sentence."""
    document = view.result.document
    first = document.tokens[name.start]
    if name.end - name.start > LONGEST_LABEL and name.head + 1 < name.end:
        words = view.joined(name.start, name.head + 1) + " ..."
    else:
        words = view.words(name)
    words = words.translate(_FOR_BRACKETS)
    opens = (
        document.sentences[view.sentence_number(name) - 1].start == name.start
        or document.tokens[name.start - 1].text in _SENTENCE_OPENERS
    )
    plain_adjective = first.tag == "ADJA" and not first.name_type and first.lemma.islower()
    if (
        opens
        and (first.tag.startswith(_SMALL_WORDS) or plain_adjective)
        and not first.text.isupper()
    ):
        words = words[:1].lower() + words[1:]
    return words
