"""Who appears with whom and who speaks to whom, as GraphML for Gephi."""

import io
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import permutations

import networkx as nx

from mlncoref.render.view import View, one_line
from mlncoref.results import Decision, Entity, Mention, Result

PASSAGE = 5  # sentences, within one paragraph
CROWD = 30  # with more entities than this, a passage is a list and no meeting
_TYPES = ("person", "organisation")
_NOT_IN_XML = str.maketrans("\ufffe\uffff", "\ufffd\ufffd")


def render(result: Result) -> str:
    """A directed graph of the people, the organisations and all who speak or are spoken to."""
    view = View(result)
    found = {
        str(number): (entity, chain.mentions)
        for number, (entity, chain) in enumerate(zip(view.entities, result.chains, strict=True), 1)
    }

    def node(chain: int | None, decision: Decision | None) -> str | None:
        if chain is not None:
            return str(chain + 1)
        if decision and (once := decision.antecedent):  # a speaker who is in no chain
            key = f"once-{once.char_start}-{once.char_end}"
            found[key] = (
                Entity(None if once.is_pronoun else view.words(once), (), "person"),
                (once,),
            )
            return key
        return None

    turns = [
        (node(turn.speaker, turn.speaker_decision), node(turn.addressee, turn.addressee_decision))
        for turn in result.speech
    ]
    speaks, addressed = (Counter(turn[side] for turn in turns) for side in (0, 1))
    graph = nx.DiGraph(name=_text(result.doc_key))
    passages: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for key, (entity, mentions) in found.items():
        if (entity.name and entity.type in _TYPES) or speaks[key] or addressed[key]:
            graph.add_node(
                key,
                label=_text(entity.name or f"({view.words(mentions[0])})"),
                aliases=_text(" | ".join(entity.aliases)),
                type=entity.type,
                gender=entity.gender or "",
                mentions=len(mentions),
                speaks=speaks[key],
                addressed=addressed[key],
            )
            for passage in {_passage(mention, view) for mention in mentions}:
                passages[passage].append(key)
    together = Counter(
        pair for keys in passages.values() if len(keys) <= CROWD for pair in permutations(keys, 2)
    )
    spoken = Counter((one, other) for one, other in turns if one and other and one != other)
    for pair, weight in sorted((together + spoken).items()):
        graph.add_edge(
            *pair, weight=float(weight), appears_with=together[pair], speaks_to=spoken[pair]
        )
    nx.write_graphml(graph, out := io.BytesIO(), named_key_ids=True)
    return out.getvalue().decode()


def _text(text: str) -> str:
    return one_line(text).translate(_NOT_IN_XML)


def _passage(mention: Mention, view: View) -> tuple[int, int]:
    paragraphs = view.result.document.paragraphs
    number = bisect_right(paragraphs, mention.start)
    first = view.sentence_at(paragraphs[number - 1]) if number else 1
    return number, (view.sentence_number(mention) - first) // PASSAGE
