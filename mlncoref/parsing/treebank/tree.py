"""One sentence's dependency tree while it is being reshaped."""

from collections.abc import Collection, Iterator

from mlncoref.document import Token

ROOT = -1
_SEPARATORS = frozenset({",", "(", ":", "-", "–", "—", ";"})
_CLOSE = 6  # tokens that the parts of a name or a close apposition can lie apart


class Tree:
    """Words count from 0 in the sentence. `labels` start in lower case and are rewritten."""

    def __init__(self, tokens: list[Token], start: int) -> None:
        self.tokens, self.start = tokens, start
        self.words = range(len(tokens))
        self.tags = [token.tag for token in tokens]
        self.labels = [token.dep.lower() for token in tokens]
        self.heads = [
            head if (head := token.head - start) in self.words and head != i else ROOT
            for i, token in enumerate(tokens)
        ]
        self._break_cycles()
        self._below: dict[int, set[int]] = {i: set() for i in (ROOT, *self.words)}
        for i, head in enumerate(self.heads):
            self._below[head].add(i)

    def _break_cycles(self) -> None:
        reached_from: dict[int, int] = {}
        for first in self.words:
            i = last = first
            while i != ROOT and i not in reached_from:
                reached_from[i] = first
                last, i = i, self.heads[i]
            if i != ROOT and reached_from[i] == first:
                self.heads[last] = ROOT

    def tag(self, i: int) -> str:
        return "" if i == ROOT else self.tags[i]

    def form(self, i: int) -> str:
        return self.tokens[i].text.lower()

    def children(self, i: int, labels: Collection[str] | None = None) -> list[int]:
        return sorted(j for j in self._below[i] if labels is None or self.labels[j] in labels)

    def attach(self, i: int, head: int, label: str | None = None) -> None:
        self._below[self.heads[i]].discard(i)
        self._below[head].add(i)
        self.heads[i] = head
        self.labels[i] = self.labels[i] if label is None else label

    def promote(self, i: int, label: str, moving: Collection[str] | None = ()) -> None:
        """Let a word take its head's place. The old head gets `label`.

        Dependents with one of the `moving` labels go to the new head; all of them with None.
        """
        old = self.heads[i]
        self.attach(i, self.heads[old], self.labels[old])
        for child in self.children(old, moving):
            self.attach(child, i)
        self.attach(old, i, label)

    def is_close(self, head: int, i: int) -> bool:
        """Whether a word follows its head with no comma or the like between them."""
        between = range(head + 1, i)
        return 0 < i - head <= _CLOSE and not any(self.form(j) in _SEPARATORS for j in between)

    def join_names(self, label: str) -> None:
        """Reshape the parts of names, which hang with `label` from the first part or each other.

        The last word of a name comes to head it, and a title heads the name.
        """
        for first in self.words:
            if self.labels[first] == label or not self.children(first, (label,)):
                continue
            parts = [first]
            for part in parts:
                parts += self.children(part, (label,))
            parts.sort()
            for part in parts[1:]:
                for child in self.children(part):
                    if self.labels[child] != label and child > parts[-1]:
                        self.attach(child, first)
            name = [part for part in parts if self.tags[part] in ("NE", "FM")]
            for part in parts[1:]:
                self.attach(part, first, "nk")
            if len(name) > 1:
                if name[0] == first:
                    self.promote(name[-1], "pnc", None)
                for part in name[:-1]:
                    self.attach(part, name[-1], "pnc")

    def attach_punctuation(self) -> None:
        """Hang unattached punctuation from the top of the nearest word's tree."""
        tops: dict[int, int] = {}
        for top in self.children(ROOT):
            below = [top]
            for i in below:
                below += self._below[i]
            if not self.tags[top].startswith("$"):
                tops |= dict.fromkeys(below, top)
        nearest = tops[min(tops)] if tops else ROOT
        for i in self.words:
            nearest = tops.get(i, nearest)
            if self.tags[i].startswith("$") and self.heads[i] == ROOT:
                self.attach(i, nearest, "punct")

    def result(self) -> Iterator[Token]:
        for i, token in enumerate(self.tokens):
            head, lemma = self.heads[i], token.lemma
            for particle in self.children(i, ("svp",)):  # spaCy's lemma of "ruft an" is "rufen"
                rest = lemma.removeprefix(self.form(particle))
                lemma = rest if len(rest) > 2 else lemma
            yield token._replace(
                lemma=lemma,
                tag=self.tags[i],
                head=self.start + (i if head == ROOT else head),
                dep="ROOT" if head == ROOT else self.labels[i],
            )

    def role_of_phrase(self, preposition: int) -> str:
        """The label of a prepositional phrase that is no object."""
        head = self.heads[preposition]
        if self.tag(head).startswith(("N", "PIS", "PDS", "CARD")):
            return "mnr"
        if self.tag(head) == "VVPP" and self.form(preposition) in ("von", "vom", "durch"):
            auxiliary = self.heads[head]
            if auxiliary != ROOT and self.tokens[auxiliary].lemma == "werden":
                return "sbp"
        return "mo"
