"""The commands behind each part of the results page. No text of a corpus is kept."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mlncoref.eval.report.scores import POOLED, Figures
from mlncoref.models.store import load_model

MODELS = ("de", "de-fast")
GOLD_FILES = ("pcc", "parcorfull", "droc", "gerdracor")
PEERS = ("corzu", "coreferee")
PARCORFULL_GENRES = {"news": ("news/",), "talks": ("TED/", "DiscoMT/")}
TEMPLATES = ("ne_type", "animacy", "sentence_distance")

# One pass, so that the MLN and TiMBL learn from the same instances.
_TALK = "--formulas tuggener --passes 1 --baseline recent --baseline rules --baseline timbl"
_EXPERIMENTS = {
    "pcc": "--folds 5 --ablate all",
    "parcorfull": "--ablate all",
    "droc": "--ablate ne_type --ablate animacy",
}
_KEPT = (
    *("corpus", "split", "documents", "tokens", "annotated", "people_only", "methods", "systems"),
    *("differences", "masculine_less_feminine_and_plural", "candidates", "consistency", "causes"),
    *("gain_ratios", "gain_ratios_of", "calibration", "signature"),
)


class RunError(Exception):
    """A command failed."""


@dataclass(frozen=True)
class Runner:
    reference: Path
    scratch: Path

    def python(self, *arguments: object) -> str:
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            capture_output=True,
            cwd=self.scratch,
            env={**os.environ, "MLNCOREF_DATA": str(self.reference / "corpora")},
            encoding="utf-8",
        )
        if done.returncode:
            raise RunError(f"{shlex.join(done.args[1:])}\n{done.stderr[-2000:]}")
        return done.stdout

    def mlncoref(self, options: str, *more: object) -> str:
        return self.python("-m", "mlncoref", "-q", *options.split(), *more)

    def evaluate(self, options: str) -> Figures:
        found = json.loads(self.mlncoref(f"evaluate {options} --json"))
        for pair in found["differences"]:
            pair["measures"] = {
                name: x for name, x in pair["measures"].items() if name.endswith((POOLED, "das"))
            }
        found["systems"] = {k: x for k, x in found["systems"].items() if " " not in k}
        kept = {name: found[name] for name in _KEPT if name in found}
        return {"command": f"mlncoref evaluate {options}", **kept}

    def yardstick(self, name: str) -> Path:
        return self.reference / "yardstick" / name

    def outside(self, gold: Path, output: Path) -> Any:
        return json.loads(self.python(self.yardstick("score.py"), "score", gold, output, "--json"))

    def save(self, name: str, rows: Iterable[Figures]) -> Path:
        path = self.scratch / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path


def _rows(path: Path) -> list[Figures]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def talk(corpus: str, runner: Runner) -> Figures:
    return runner.evaluate(f"--corpus {corpus} {_TALK} {_EXPERIMENTS[corpus]} --mention-pair")


def weights(runner: Runner) -> Figures:
    options = "train --corpus parcorfull --formulas tuggener --passes 1"
    runner.mlncoref(options)
    model = load_model(runner.scratch / "models" / "parcorfull")
    shown = " ".join(f"--formula {name}" for name in TEMPLATES)
    return {
        "command": [f"mlncoref {options}", f"mlncoref weights models/parcorfull {shown}"],
        "instances": model.corpora[0]["instances"],
        "tables": {
            name: [[key, *weight] for key, weight in sorted(model.network.tables[name].items())]
            for name in TEMPLATES
        },
    }


def shipped(model: str, runner: Runner) -> Figures:
    """A model on the outside scorer's files, and by `mlncoref evaluate`."""
    gold = {name: runner.yardstick(f"gold/{name}.jsonl") for name in GOLD_FILES}
    cases = runner.yardstick("cases.py"), runner.yardstick("cases.tsv")
    blind = [runner.python(runner.yardstick("score.py"), "blind", path) for path in gold.values()]
    blind.append(runner.python(cases[0], "blind", cases[1]))
    texts, output = runner.scratch / "in.jsonl", runner.scratch / "out.jsonl"
    texts.write_text("".join(blind), "utf-8")
    runner.mlncoref(f"resolve --model {model} --format jsonl", texts, "-o", output)
    for genre, prefixes in PARCORFULL_GENRES.items():
        rows = (row for row in _rows(gold["parcorfull"]) if row["doc_key"].startswith(prefixes))
        gold[genre] = runner.save(f"{genre}.jsonl", rows)
    passed = runner.python(cases[0], "score", cases[1], output).split()[-1]
    return {
        "outside": {name: runner.outside(path, output) for name, path in gold.items()},
        "scorers": _by_both_scorers(runner, output),
        "cases": [int(number) for number in passed.split("/")],
        **{
            corpus: runner.evaluate(f"--corpus {corpus} --model {model} --baseline none")
            for corpus in ("pcc", "parcorfull")
        },
    }


def _by_both_scorers(runner: Runner, output: Path) -> Figures:
    """One output on PCC: by the outside scorer, with and without relatives, and by ours."""
    gold = runner.yardstick("gold/pcc.jsonl")
    clusters = {row["doc_key"]: row["clusters"] for row in _rows(output)}
    whole, pruned = [], []
    for row in _rows(gold):
        own = clusters[row["doc_key"]]
        relatives = [[i, i] for i, tag in enumerate(row["tags"]) if tag.startswith("PREL")]
        text = {"doc_key": row["doc_key"], "sentences": row["sentences"]}
        whole.append(text | {"clusters": own})
        pruned.append(text | {"clusters": [[m for m in c if m not in relatives] for c in own]})
    response = runner.save("whole.jsonl", whole)
    ours = json.loads(runner.mlncoref("score --json", gold, response))
    skipping = runner.mlncoref("score --json --skip relative --skip reflexive", gold, response)
    return {
        "outside": runner.outside(gold, response)["headline"],
        "pruned": runner.outside(gold, runner.save("pruned.jsonl", pruned))["headline"],
        "score": {"pronouns": {POOLED: ours["pronouns"][POOLED]}},
        "conll": {"all": ours["conll"], "annotated": json.loads(skipping)["conll"]},
    }


def peers(runner: Runner) -> Figures:
    """Other systems' stored outputs."""
    return {x: _by_both_scorers(runner, runner.yardstick(f"peers/{x}-pcc.jsonl")) for x in PEERS}


# The slowest first, so that parallel runs end together.
PARTS: dict[str, Callable[[Runner], Figures]] = {
    "de": partial(shipped, "de"),
    "talk-droc": partial(talk, "droc"),
    "de-fast": partial(shipped, "de-fast"),
    "talk-parcorfull": partial(talk, "parcorfull"),
    "talk-pcc": partial(talk, "pcc"),
    "weights": weights,
    "peers": peers,
}
