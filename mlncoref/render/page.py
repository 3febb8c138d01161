"""One self-contained HTML page per document, and the index of a folder of them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from mlncoref.render import markup, reasons
from mlncoref.render.chains import UNNAMED
from mlncoref.render.markup import escape
from mlncoref.render.view import View, counted, one_line
from mlncoref.results import Candidate, Decision, Mention, Result

COLOURS = 12
UNCERTAIN = 0.5
NAMES_IN_INDEX = 4

# A novel has millions of reasons. Beyond this many pronouns, only the brief ones are kept.
MANY_PRONOUNS = 1_000

_BODY = """<div class="app">
<header><h1>{title}</h1><p>{summary}</p><a class="skip" href="#text">Skip to the text</a></header>
<nav aria-label="Chains"><h2>Chains</h2>
<input id="filter" type="search" placeholder="Find a chain" aria-label="Find a chain">
<ol id="chains">{chains}</ol></nav>
<main id="text" tabindex="-1"><article lang="de">{text}</article></main>
<aside aria-label="Explanation"><p id="status" role="status"></p><div id="panel"></div>
<div class="help"><p id="hint">Click a pronoun to see why it was resolved as it was.</p><dl>
<dt><kbd>n</kbd> <kbd>p</kbd></dt><dd>next or previous pronoun</dd>
<dt><kbd>←</kbd> <kbd>→</kbd></dt><dd>along the chain</dd>
<dt><kbd>u</kbd></dt><dd>next <span class="doubt">uncertain</span> pronoun (below {doubt:.0%})</dd>
<dt><kbd>Enter</kbd></dt><dd>explain the pronoun in focus</dd>
<dt><kbd>Esc</kbd></dt><dd>clear</dd></dl></div></aside>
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
        for decision in result.decisions:
            found += [decision.mention, *(rejection.mention for rejection in decision.rejected)]
            found += filter(None, [c.antecedent for c in decision.candidates])
            found += filter(None, [decision.antecedent])
        self.mentions = sorted({m.order: m for m in found}.values(), key=lambda m: m.order)
        self.numbers = {mention.order: number for number, mention in enumerate(self.mentions)}
        self.by_size = sorted(enumerate(result.chains, 1), key=lambda c: -len(c[1].mentions))
        self.colours = {n: rank % COLOURS for rank, (n, _) in enumerate(self.by_size)}
        self.lines, self.words = _Table(), _Table()

    def body(self, title: str) -> str:
        marks = [(mention, self._attributes(mention)) for mention in self.mentions]
        return _BODY.format(
            title=escape(title),
            summary=self.view.summary(),
            chains="".join(
                f'<li><button class="k{self.colours[number]}" data-chain="{number}"><i>{number}</i>'
                f'<span lang="de">{escape(self._name(chain.name))}</span>'
                f"<b>{len(chain.mentions):,}</b></button></li>"
                for number, chain in self.by_size
            ),
            text=markup.marked_text(self.view.result, marks),
            doubt=UNCERTAIN,
            data=markup.data_block(self._data()),
        )

    def _name(self, name: Mention | None) -> str:
        return self.view.words(name) if name else UNNAMED

    def _attributes(self, mention: Mention) -> str:
        classes, rest = ["m"], ""
        if number := self.view.chain_number(mention):
            classes.append(f"k{self.colours[number]}")
            rest += f' data-c="{number}"'
        if mention.is_pronoun and (decision := self.decisions.get(mention.order)):
            classes += ["p", "doubt"] if decision.probability < UNCERTAIN else ["p"]
            rest += ' tabindex="0" role="button"'
        return f'class="{" ".join(classes)}"{rest}'

    def _data(self) -> dict[str, Any]:
        """What page.js reads. A mention is its place among the spans of the text; -1 is none."""
        view = self.view
        return {
            "mentions": [
                [self.words[view.words(m)], self.words[m.kind], view.sentence_number(m)]
                for m in self.mentions
            ],
            "names": [self._name(chain.name) for chain in view.result.chains],
            "decisions": {self.numbers[at]: self._decision(d) for at, d in self.decisions.items()},
            "lines": list(self.lines),
            "words": list(self.words),
        }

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
        return [*self._answer(decision), candidates, rejected]

    def _answer(self, answer: Decision | Candidate) -> list[Any]:
        number = self.numbers[answer.antecedent.order] if answer.antecedent else -1
        return [number, round(float(answer.probability), 3)]

    def _lines(self, candidate: Candidate, decision: Decision, brief: bool) -> list[list[int]]:
        """The lines shown at first and, if there are more to unfold, all of them."""
        every = reasons.lines(candidate)
        first = reasons.folded(every, candidate, decision)
        lists = [first] if brief or first == every else [first, every]
        return [[self.lines[line] for line in lines] for lines in lists]


def render(result: Result) -> str:
    """The text with its chains in colour, and an explanation behind each pronoun."""
    title = one_line(result.doc_key) or "Text"
    return markup.frame(title, _Page(result).body(title), "page.js")


def summarize(result: Result) -> dict[str, Any]:
    """A document's row in the index."""
    view = View(result)
    largest = sorted(result.chains, key=lambda chain: -len(chain.mentions))
    names = [chain.name for chain in largest if chain.name][:NAMES_IN_INDEX]
    return {
        "doc_key": one_line(result.doc_key),
        "tokens": len(result.document.tokens),
        "chains": len(result.chains),
        "pronouns": len(view.pronouns),
        "linked": sum(decision.antecedent is not None for decision in view.pronouns),
        "names": [view.words(name) for name in names],
    }


def index(entries: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """A table that links to each page, given its path relative to the index and its summary."""
    counts = ("tokens", "chains", "pronouns", "linked")
    rows = "\n".join(
        f'<tr><th scope="row"><a href="{quote(path, errors="surrogateescape")}">'
        f"{escape(summary['doc_key'] or path)}</a></th>"
        + "".join(f'<td class="number">{summary[key]:,}</td>' for key in counts)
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
        f'<th scope="col">Largest chains</th></tr></thead>\n<tbody>{rows}</tbody></table></main>',
    )
