"""Reading a text's turns, and each sentence's mentions in their light."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from mlncoref.document import Document
from mlncoref.incremental.discourse import Discourse
from mlncoref.mentions import speech, speech_cues
from mlncoref.mentions.markable import Draft, Markable
from mlncoref.mentions.speech import Turn
from mlncoref.mentions.speech_labels import Layout
from mlncoref.mentions.speech_names import Mark, named_by

_POLITE_REACH = 80  # tokens after a sure polite form in which an opening "Sie" may be one too


def find_turns(piece: Document, starts: Sequence[int], discourse: Discourse) -> None:
    """Find the turns of the piece that has just been fed, whose paragraphs start at `starts`."""
    tokens, dialogue, offset = discourse.tokens, discourse.dialogue, starts[0]
    layout = Layout(piece, dialogue.labelled)
    dialogue.marks += (Mark(start + offset, end + offset, use) for start, end, use in layout.marks)
    outer = layout.turns
    for turn in outer:
        turn.start, turn.end = turn.start + offset, turn.end + offset
        turn.heading = range(turn.heading.start + offset, turn.heading.stop + offset)
    found = list(outer)
    edges = {*starts, len(tokens), *(edge for turn in outer for edge in (turn.start, turn.end))}
    for start, end in pairwise(sorted(edges)):
        n = bisect_right(outer, start, key=attrgetter("start")) - 1
        around = outer[n] if n >= 0 and start < outer[n].end else None
        quoted = list(speech.quoted_turns(tokens, range(start, end), dashes=around is None))
        if around is None:
            found += _unquoted(range(start, end), quoted, discourse)
        for turn in quoted:
            if not around or turn.start > around.start:  # else the marks are the turn's own
                turn.outer = around
                found.append(turn)
    dialogue.found += sorted(found, key=attrgetter("start"))


def _unquoted(paragraph: range, quoted: Sequence[Turn], discourse: Discourse) -> Iterator[Turn]:
    """The speech in those runs of a paragraph's sentences that no quotation touches."""
    sentences, by_start = discourse.sentences, attrgetter("start")
    edges = [paragraph.start, *(edge for t in quoted for edge in (t.start, t.end)), paragraph.stop]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        first = bisect_left(sentences, start, key=by_start)
        last = bisect_right(sentences, end, key=attrgetter("stop"))
        yield from speech.unquoted_turns(discourse.tokens, sentences[first:last])


def read_sentence(sentence: range, drafts: Sequence[Draft], discourse: Discourse) -> None:
    """Open a sentence's turns, finish its mentions in their light, and admit them."""
    dialogue, tokens = discourse.dialogue, discourse.tokens
    found, turns = dialogue.found, dialogue.turns
    while len(turns) < len(found) and _opens(found[len(turns)], sentence):
        turn = discourse.trail.keep(found[len(turns)])
        turn.paragraph = discourse.paragraph_at(turn.start)
        dialogue.open.append(turn)
        turns.append(turn)
    drafts = _with_marks(sentence, drafts, discourse)
    for draft in drafts:
        if draft.lemma == "Sie":
            dialogue.last_polite = draft.head
    around = [_turn_at(draft.head, dialogue.open) for draft in drafts]
    mentions = [
        _finish(draft, turn, drafts, discourse) for draft, turn in zip(drafts, around, strict=True)
    ]
    discourse.admit(mentions, around)
    for turn in dialogue.open:
        outside = [m for m, there in zip(mentions, around, strict=True) if there is turn.outer]
        if turn.heading:
            for mention in outside:
                if mention.function == "Label" and mention.head in turn.heading:
                    turn.frame, turn.frame_place = mention, "Before"
                elif turn.heading.stop <= mention.head < turn.start and not turn.hearer:
                    turn.hearer = mention if speech_cues.is_turned_to(mention) else None
        elif not (turn.label or turn.is_letter):
            speech_cues.find_frame(turn, outside, tokens)


def _opens(turn: Turn, sentence: range) -> bool:
    return turn.heading.start < sentence.stop if turn.heading else turn.start <= sentence.stop


def _turn_at(token: int, turns: Iterable[Turn]) -> Turn | None:
    """The innermost."""
    found = None
    for turn in turns:
        if turn.start <= token < turn.end:
            found = turn
    return found


def _with_marks(sentence: range, drafts: Sequence[Draft], discourse: Discourse) -> Sequence[Draft]:
    """The drafts, with those of labels, greetings and signatures in place of the parser's."""
    marks = discourse.dialogue.marks
    first, last = (
        bisect_left(marks, edge + 1, key=attrgetter("end"))
        for edge in (sentence.start, sentence.stop)
    )
    if first == last:
        return drafts
    number = bisect_right(discourse.sentences, sentence.start, key=attrgetter("start")) - 1
    for mark in marks[first:last]:
        phrase = named_by(mark, discourse.tokens)
        phrase.start = max(phrase.start, sentence.start)
        phrase.sentence, phrase.paragraph = number, discourse.paragraph_at(sentence.start)
        kept = [phrase]
        for draft in drafts:
            if draft.start < mark.end <= draft.head and not draft.parts:
                draft.start = draft.head
            if draft.outer_end <= mark.start or mark.end <= draft.start:
                kept.append(draft)
        drafts = sorted(kept, key=attrgetter("place"))
    for count, draft in enumerate(drafts, len(discourse.mentions)):
        draft.number = count
    return drafts


def _finish(
    draft: Draft, turn: Turn | None, near: Sequence[Draft], discourse: Discourse
) -> Markable:
    dialogue, tokens = discourse.dialogue, discourse.tokens
    sentence, voice = discourse.sentences[draft.sentence], turn or dialogue.narration
    if draft.may_be_polite and turn is None:
        draft.may_be_polite = draft.head - dialogue.last_polite < _POLITE_REACH
    if not draft.category or draft.function == "Label":
        return draft.frozen()
    if draft.function == "Signature" or speech_cues.is_own_name(draft, tokens, sentence):
        if not draft.names:
            draft.kind, draft.names, draft.nouns = "name", draft.nouns, ()
        draft.category = "person"
        voice.own_name = mention = draft.frozen()
        return mention
    is_apart = speech_cues.stands_apart(draft, tokens, sentence)
    is_spoken = turn is not None and not turn.is_letter
    is_called = is_apart and (is_spoken or speech_cues.is_vocative(draft, near, tokens, sentence))
    if not (is_called or draft.function == "Greeted"):
        return draft.frozen()
    draft.function = "Address"
    mention = draft.frozen()
    voice.vocatives = [*(voice.vocatives if turn else voice.vocatives[-1:]), mention]
    return mention
