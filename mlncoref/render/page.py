"""One self-contained HTML page per document, and the index of a folder of them."""

import hashlib
import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice, starmap
from typing import Any
from urllib.parse import quote

from mlncoref.render import markup, reasons
from mlncoref.render.chains import UNNAMED
from mlncoref.render.markup import escape
from mlncoref.render.view import View, counted, one_line, roles
from mlncoref.results import Candidate, Decision, Entity, Mention, Result, Speech

COLOURS = 12
UNCERTAIN = 0.5
NAMES_IN_INDEX = 4

# A novel has millions of reasons. Beyond this many pronouns, only the brief ones are kept.
MANY_PRONOUNS = 1_000

_TYPES = {"person": "People", "organisation": "Organisations", "place": "Places", "other": "Other"}
_STEPS = {"mention": "Mention", "p": "Pronoun", "doubt": "Uncertain"}

_BODY = """<div class="app">
<header><h1>{title}</h1><p>{summary}</p><a class="skip" href="#text">Skip to the text</a>
<button id="list" aria-expanded="false" aria-controls="entities">Entities</button>
<div id="tools" role="group" aria-label="Move through the text">{steps}</div>
</header>
<nav id="entities" aria-label="Entities">
<input id="filter" type="search" placeholder="Find an entity" aria-label="Find an entity">
<div id="chains">{chains}</div></nav>
<main id="text" tabindex="-1"><article lang="de">{text}</article></main>
<aside aria-label="Explanation"><p id="status" role="status"></p>
<button id="close" aria-label="Close the explanation" hidden>✕</button>
<div id="panel" tabindex="-1"></div>
<section id="corrections" hidden><h3>Corrections</h3><ol id="pins"></ol>
<button id="download" class="action">Download pins.tsv</button>
<p class="about">Then resolve again with <code>--pins pins.tsv</code>.</p>
</section>
<div class="help"><p id="hint">Click a mention to see why it was resolved as it was.</p><dl>
<dt><kbd>n</kbd> <kbd>p</kbd></dt><dd>next or previous pronoun</dd>
<dt><kbd>u</kbd> <kbd>U</kbd></dt>
<dd>next or previous <span class="doubt">uncertain</span> pronoun (below {doubt:.0%})</dd>
<dt><kbd>s</kbd> <kbd>S</kbd></dt><dd>next or previous speech</dd>
<dt><kbd>←</kbd> <kbd>→</kbd></dt><dd>along the entity's mentions</dd>
<dt><kbd>Enter</kbd></dt><dd>go to the explanation</dd>
<dt><kbd>Esc</kbd></dt><dd>close it</dd></dl></div></aside>
</div>
{data}"""


class _Table(dict[Hashable, int]):
    """Numbers each distinct value, so that the page holds it once."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


class _Page:
    def __init__(self, result: Result) -> None:
        self.view = View(result)
        self.decisions = {decision.mention.order: decision for decision in result.decisions}
        found = [mention for chain in result.chains for mention in chain.mentions]
        found += (decision.mention for decision in result.decisions)
        found += (member for entity in self.view.entities for member in entity.member_mentions)
        of_turns = (given for turn in result.speech for _, _, given in roles(turn) if given)
        for decision in (*result.decisions, *of_turns):
            found += (rejection.mention for rejection in decision.rejected)
            found += filter(
                None, [decision.antecedent, *(c.antecedent for c in decision.candidates)]
            )
        mentions = {mention.order: mention for mention in found}.values()
        self.starts = Counter(mention.start for mention in mentions)
        self.items: list[Mention | Speech] = sorted([*mentions, *result.speech], key=_order)
        self.numbers = {m.order: n for n, m in enumerate(self.items) if isinstance(m, Mention)}
        self.by_size = sorted(enumerate(result.chains, 1), key=lambda c: -len(c[1].mentions))
        self.colours = {n: rank % COLOURS for rank, (n, _) in enumerate(self.by_size)}
        self.lines, self.words = _Table(), _Table()

    def body(self, title: str) -> str:
        steps = (
            '<span class="step">'
            f'<button data-go="{sort} -1" aria-label="Previous {what}">‹</button>'
            f'{label}<button data-go="{sort} 1" aria-label="Next {what}">›</button></span>'
            for sort, label in _STEPS.items()
            for what in [label.lower() + " pronoun" * (sort == "doubt")]
        )
        return _BODY.format(
            title=escape(title),
            summary=self.view.summary(),
            steps="".join(steps),
            chains="".join(starmap(self._list, _TYPES.items())),
            text=markup.marked_text(self.view.result, list(map(self._mark, self.items))),
            doubt=UNCERTAIN,
            data=markup.data_block(self._data()),
        )

    def _list(self, type_: str, heading: str) -> str:
        """The entities of one type, the largest first."""
        items = "".join(
            f'<li><button class="k{self.colours[number]}" data-chain="{number}"><i>{number}</i>'
            f'<span lang="de">{escape(one_line(entity.name or UNNAMED))}</span>'
            f"<b>{len(chain.mentions):,}</b></button></li>"
            for number, chain in self.by_size
            if (entity := self.view.entities[number - 1]).type == type_
        )
        return items and f"<section><h2>{heading}</h2><ol>{items}</ol></section>"

    def _mark(self, item: Mention | Speech) -> tuple[int, int, str]:
        if isinstance(item, Speech):  # a badge before its first word
            number = 0 if item.speaker is None else item.speaker + 1
            colour = f' k{self.colours[number]}" data-s="{number}' if number else ""
            attributes = f'class="t{colour}" tabindex="0" role="button" aria-label="Who speaks"'
            return item.char_start, item.char_start, attributes
        classes, rest = ["m"], ""
        if chain := self.view.chain_number(item):
            classes.append(f"k{self.colours[chain]}")
            rest += f' data-c="{chain}"'
        if item.is_pronoun and (decision := self.decisions.get(item.order)):
            classes += ["p", "doubt"] if decision.probability < UNCERTAIN else ["p"]
            rest += ' tabindex="0" role="button"'
        return item.char_start, item.char_end, f'class="{" ".join(classes)}"{rest}'

    def _data(self) -> dict[str, Any]:
        """What the scripts read. A mention is its place among the spans of the text; -1 is none."""
        result = self.view.result
        identity = f"{result.doc_key}\0{result.text}".encode("utf-8", "backslashreplace")
        return {
            "key": result.doc_key.encode("utf-8", "backslashreplace").decode(),
            "id": hashlib.sha256(identity).hexdigest()[:16],
            "pins": result.pins,
            "bases": reasons.BASES,
            "mentions": list(map(self._item, self.items)),
            "entities": list(map(self._entity, self.view.entities)),
            "decisions": {self.numbers[at]: self._decision(d) for at, d in self.decisions.items()},
            "speech": {
                number: [
                    [0 if chain is None else chain + 1, given and self._decision(given)]
                    for _, chain, given in roles(item)
                ]
                for number, item in enumerate(self.items)
                if isinstance(item, Speech)
            },
            "lines": list(self.lines),
            "words": list(self.words),
        }

    def _item(self, item: Mention | Speech) -> list[int]:
        """Words, kind, sentence, start, and the end if the start alone would not tell which."""
        view = self.view
        sentence = view.sentence_number(item)
        if isinstance(item, Speech):
            return [self.words[view.opening(item)], self.words["speech"], sentence, item.char_start]
        first, *others = view.result.document.tokens[item.start : item.end]
        shares_start = (
            self.starts[item.start] > 1
            or first.tag in ("PPOSAT", "PRELAT")
            or (others and first.dep == "ag")
            or any(token.tag == "KON" for token in others)
        )
        place = [item.char_start, item.char_end] if shares_start else [item.char_start]
        return [self.words[view.words(item)], self.words[item.kind], sentence, *place]

    def _entity(self, entity: Entity) -> list[Any]:
        facts = ", ".join(filter(None, [entity.type, entity.gender, entity.number]))
        members = [self.numbers[member.order] for member in entity.member_mentions]
        return [one_line(entity.name or ""), self.words[facts], entity.aliases, members]

    def _decision(self, decision: Decision) -> list[Any]:
        brief = len(self.view.pronouns) > MANY_PRONOUNS
        candidates = []
        for rank, candidate in enumerate(decision.candidates):
            chosen = candidate.antecedent == decision.antecedent
            shown = chosen or not brief or rank < reasons.LIKELIEST
            lines = self._lines(candidate, decision, brief) if shown else []
            candidates.append(self._answer(candidate) + lines)
        rejected = [
            [self.numbers[rejection.mention.order], self.words[one_line(rejection.reason)]]
            for rejection in decision.rejected
        ]
        return [*self._answer(decision), candidates, rejected, self.words[reasons.basis(decision)]]

    def _answer(self, answer: Decision | Candidate) -> list[Any]:
        number = self.numbers[answer.antecedent.order] if answer.antecedent else -1
        return [number, round(float(answer.probability), 3)]

    def _lines(self, candidate: Candidate, decision: Decision, brief: bool) -> list[list[int]]:
        """The lines shown at first and, if there are more to unfold, all of them."""
        every = reasons.lines(candidate)
        first = reasons.folded(every, candidate, decision)
        lists = [first] if brief or first == every else [first, every]
        return [
            [self.lines[(line[0], *(self.words[text] for text in line[1:]))] for line in lines]
            for lines in lists
        ]


def _order(item: Mention | Speech) -> tuple[int, float]:
    return item.order if isinstance(item, Mention) else (item.start, -math.inf)


def render(result: Result) -> str:
    """The text with its chains in colour, and an explanation behind each decision."""
    title = one_line(result.doc_key) or "Text"
    return markup.frame(
        title, _Page(result).body(title), ["page.js", "panel.js", "pins.js", "place.js"]
    )


def summarize(result: Result) -> dict[str, Any]:
    """A document's row in the index."""
    view = View(result)
    largest = sorted(result.chains, key=lambda chain: -len(chain.mentions))
    names = filter(None, (view.entity_name(chain.mentions[0]) for chain in largest))
    return {
        "doc_key": one_line(result.doc_key),
        "tokens": len(result.document.tokens),
        "chains": len(result.chains),
        "pronouns": len(view.pronouns),
        "linked": sum(decision.antecedent is not None for decision in view.pronouns),
        "names": list(map(one_line, islice(names, NAMES_IN_INDEX))),
    }


def index(entries: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """A table that links to each page, given its path relative to the index and its summary."""
    counts = ("tokens", "chains", "pronouns", "linked")
    rows = "\n".join(
        f'<tr><th scope="row"><a href="{quote(path, errors="surrogateescape")}">'
        f"{escape(summary['doc_key'] or path)}</a></th>"
        + "".join(f'<td class="number" data-unit="{key}">{summary[key]:,}</td>' for key in counts)
        + f'<td lang="de">{escape(" · ".join(summary["names"]))}</td></tr>'
        for path, summary in entries
    )
    heads = "".join(f'<th scope="col" class="number">{key.title()}</th>' for key in counts)
    tokens = sum(summary["tokens"] for _, summary in entries)
    return markup.frame(
        "Resolved documents",
        '<main class="index"><h1>Resolved documents</h1>'
        f"<p>{counted(len(entries), 'document')}, {counted(tokens, 'token')}</p>"
        f'<table><thead><tr><th scope="col">Document</th>{heads}'
        f'<th scope="col">Largest entities</th></tr></thead>\n<tbody>{rows}</tbody></table></main>',
    )
