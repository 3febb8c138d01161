"""The real command with a resolver that needs no parser, and that fails when a text tells it to.

It links each "Er" to the last "Der Noun". Run `python -m batch.standin resolve ...`.
"""

import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import mlncoref
from mlncoref import cli
from mlncoref.document import Document, Token
from mlncoref.errors import PipelineError
from mlncoref.inputs.cleaning import paragraphs
from mlncoref.results import Candidate, Chain, Decision, Mention, Result

TESTS = Path(__file__).resolve().parent.parent


@dataclass
class StandIn:
    """Notes its work as lines in `folder`/log: "load PID" and "resolve PID KEY"."""

    fingerprint: str
    folder: Path
    loaded: bool = False

    def prepare(self):
        if self.fingerprint == "offline":
            raise PipelineError("The parser cannot be fetched. Go online.")
        if self.fingerprint == "huge":
            os.kill(os.getpid(), signal.SIGKILL)
        if not self.loaded:
            self.loaded = True
            self._log("load")

    def resolve(self, text, *, doc_key="", explain=False):
        tokens = tuple(
            Token(word[0], *paragraph.locate(*word.span()))
            for paragraph in paragraphs(text)
            for word in re.finditer(r"\w+|\S", paragraph.text)
        )
        sentences = (range(len(tokens)),) if tokens else ()
        return self.resolve_document(Document(doc_key, text, tokens, sentences))

    def resolve_document(self, document, *, explain=False, own_parse=False):
        self.prepare()
        self._log("resolve", document.key)
        self._obey({token.text for token in document.tokens})
        return _linked(document if own_parse else replace(document, scheme="tiger"))

    def _obey(self, words):
        once = self.folder / "died"
        if "Gift" in words or ("Ohnmacht" in words and not once.exists()):
            once.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if "Fehler" in words:
            raise IndexError("list index out of range")
        if "Schranke" in words:
            (self.folder / "waiting").write_text(f"{os.getpid()}\n")
        while "Schranke" in words and (self.folder / "closed").exists():
            time.sleep(0.05)

    def _log(self, event, *rest):
        with (self.folder / "log").open("a", errors="replace") as log:
            print(event, os.getpid(), *rest, file=log)


def _linked(document):
    def mention(start, end, kind):
        first, last = document.tokens[start].start, document.tokens[end - 1].end
        return Mention(start, end, end - 1, first, last, document.text[first:last], kind)

    groups, decisions = [], []
    for i, token in enumerate(document.tokens):
        if token.text == "Der" and i + 1 < len(document.tokens):
            groups.append([mention(i, i + 2, "noun")])
        elif token.text == "Er" and groups and groups[-1][0].end <= i:
            pronoun, antecedent = mention(i, i + 1, "personal"), groups[-1][-1]
            decisions.append(Decision(pronoun, antecedent, 1.0, (Candidate(antecedent, 1.0),)))
            groups[-1].append(pronoun)
    chains = tuple(Chain(tuple(group), group[0]) for group in groups if len(group) > 1)
    return Result(document.key, chains, tuple(decisions), document)


def load(model=None, **_):
    return StandIn(model or "plain", Path(os.environ["STANDIN_FOLDER"]))


def start(*arguments, **options):
    """The command in a process group of its own, as a shell would start it."""
    return subprocess.Popen(
        [sys.executable, "-m", "batch.standin", "resolve", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (TESTS, TESTS.parent)))},
        start_new_session=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
    )


def until(condition, what):
    """Wait for something that must happen. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + 180
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def tree(folder):
    """Every file under a folder, hidden ones too, with its bytes."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


if __name__ == "__main__":
    from batch import standin  # under this name, workers can unpickle the resolver

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
    mlncoref.load = standin.load
    cli.main()
