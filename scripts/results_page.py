"""The results pages, from the stored figures. Their fixed prose states no result."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import results_claims as claims
import results_models as shipped
from results_runs import ADAPTED, CORPORA, MODELS, TEMPLATES

from mlncoref.eval.report import evaluation, scores
from mlncoref.eval.report.scores import Figures
from mlncoref.mln.network import Weight
from mlncoref.render.tabulation import Table, as_markdown, markdown_text

Stored = Mapping[str, Figures]

_OPENING = """\
# Results

Each figure for a shipped model comes from this command, on the dev split of a
[public corpus](corpora.md), with spaCy's parse and predicted mentions:

```console
$ mlncoref evaluate --corpus CORPUS --model MODEL --baseline none
```

**They are development figures.** No shipped model was trained on these documents, but the engine,
the formulas and the settings were chosen while looking at them, so expect lower scores on new text.
Figures from different corpora are not comparable. Nothing was measured on TüBa-D/Z or SemEval-2010.

[Evaluation](evaluation.md#measures) defines the measures, and [Performance](performance.md) has
time and memory. `python scripts/results.py` measures and writes this page and those beside it:

- [The shipped models in full](results/models.md): intervals, pronouns, errors, signatures to cite.
- [The talk's experiments](results/talk.md): baselines, ablations and weights of the set `tuggener`.
- [Knowledge](results/knowledge.md): triplets and preferences, the network, the lexicon."""

_MODELS = """\
Success, F1 (ARCS) and the first calibration error are for *er*, *sie*, *sein* and *ihr* in all
their forms. CoNLL matches heads and counts no singletons. Only what a corpus annotates is judged:
PCC has no relatives or reflexives, and the talks in ParCorFull are annotated unevenly. DROC has
people only, which lowers F1 and CoNLL for links that may be right: read its success, and CoNLL on
annotated mentions. The corpus `real` is model-labelled, like part of the models' training text."""

_CALIBRATION = """\
![Share of right answers by probability given, for each model](results/reliability.svg)

Each dot is a bin of decisions on pronouns in PCC and ParCorFull, "no antecedent" included. Its area
follows their number. Below the diagonal, a model is too sure of itself. The calibration error in
the tables is the mean distance from the diagonal."""

_TALK = """\
These runs use the talk's features alone (the formula set `tuggener`), learned anew from each
corpus, on spaCy's parse and predicted mentions. They are not the shipped models. All four systems
run in the same engine, with the same candidate filters and the same rules for nouns. The salience
rules are ours, not CorZu, and their weights were set without training. MLN and TiMBL learn from the
same instances: a few hundred in PCC, far fewer than the talk had."""


def _console(commands: Iterable[str]) -> str:
    return "\n".join(["```console", *(f"$ {command}" for command in commands), "```"])


def _shown(tables: Iterable[Table]) -> Iterator[str]:
    return (as_markdown(table) for table in tables if table.rows)


def _runs(stored: Stored) -> dict[tuple[str, str], Figures]:
    return {(c, m): stored[f"{m}-{c}"] for c in CORPORA for m in MODELS if f"{m}-{c}" in stored}


def _experiments(stored: Stored) -> dict[str, Figures]:
    return {title: stored[f"talk-{n}"] for n, title in CORPORA.items() if f"talk-{n}" in stored}


def _release(parts: Iterable[Figures]) -> str:
    return f"Measured with mlncoref {' and '.join(sorted({x['release'] for x in parts}))}."


def _summary(stored: Stored) -> Iterator[str]:
    runs = _runs(stored)
    yield from (_OPENING, "## The shipped models", _MODELS)
    whole = {(CORPORA[corpus], model): x["headline"] for (corpus, model), x in runs.items()}
    yield from _shown([shipped.headline_table("Corpus", whole)])
    if missing := [f"`{m}` on {c}" for c in CORPORA for m in MODELS if (c, m) not in runs]:
        yield f"Not measured: {', '.join(missing)}."
    real = {model: x["genres"] for (corpus, model), x in runs.items() if corpus == "real"}
    genres = {(g, m): real[m][g] for g in next(iter(real.values()), ()) for m in real}
    yield from (
        "## By genre",
        "The genres of the corpus `real`. Each is small, so these are rough.",
    )
    yield from _shown([shipped.headline_table("Genre", genres)])
    yield from ("## Calibration", _CALIBRATION)
    if found := stored.get("adapting"):
        yield "## Adapting"
        yield (
            f"`mlncoref train --from {ADAPTED}` on some of PCC's commentaries, measured on "
            f"{found['tested']} others and on ParCorFull. "
            "Each row is one draw, so a point can be chance."
        )
        yield from _shown([shipped.adapting_table(found["runs"])])
    if experiments := _experiments(stored):
        yield "## The talk's claims"
        yield f"{_release(experiments.values())} [The tables behind them](results/talk.md)."
        yield from _shown([claims.claim_table(experiments)])


def _models(stored: Stored) -> Iterator[str]:
    yield from ("# The shipped models in full", "[Results](../results.md) has the method.")
    for (corpus, model), found in _runs(stored).items():
        yield f"## {model} on {CORPORA[corpus]}"
        headline = evaluation.headline({"all": found["headline"], **found["genres"]})
        tables = [scores.pronoun_table(found["pronouns"]), evaluation.error_causes(found)]
        yield from _shown([replace(headline, title="", note=scores.INTERVALS), *tables])
        yield f"Signature: `{found['signature']}`"


def _talk(stored: Stored) -> Iterator[str]:
    yield from ("# The talk's experiments", _TALK)
    for title, found in _experiments(stored).items():
        yield from (f"## {title}", _release([found]), _console([found["command"]]))
        tables = [
            evaluation.setting(found),
            *evaluation.talk(found),
            *evaluation.experiments(found),
        ]
        yield from _shown(tables)
        yield f"Signature: `{found['signature']}`"
    yield from _weights(stored)


def _weights(stored: Stored) -> Iterator[str]:
    if not (found := stored.get("talk-weights")):
        return
    yield from ("## Weights learned from ParCorFull", _release([found]), _console(found["command"]))
    yield (
        f"Each weight has its standard error, and rests on some of {found['instances']:,} pronouns "
        "from translated talks. The published weights are quoted from Tuggener's talk, which "
        "learned them from TüBa-D/Z. Only their signs can be compared with ours, and a sign says "
        "little where the error is as large as the weight."
    )
    tables = (claims.name_type_table, claims.animacy_table, claims.distance_table)
    for name, table in zip(TEMPLATES, tables, strict=True):
        weights = {tuple(key): Weight(*figures) for key, *figures in found["tables"][name]}
        yield from _shown([table(weights)])


def _prose(text: str) -> str:
    """Plain text, in which a pair of backticks marks code."""
    parts = text.split("`")
    return "`".join(x if n % 2 else _keeping_spaces(x) for n, x in enumerate(parts))


def _keeping_spaces(text: str) -> str:
    return markdown_text(f".{text}.")[1:-1]


def _knowledge(stored: Stored) -> Iterator[str]:
    parts = [
        x for name, x in sorted(stored.items()) if name.startswith("knowledge-") and "title" in x
    ]
    if parts:
        yield "# Knowledge"
        yield (
            "These figures come from the commands beside them, some of which train for minutes. "
            "`scripts/results.py` only lays them out. [Knowledge](../knowledge.md) has the method."
        )
    for part in sorted(parts, key=lambda part: part.get("order", 0)):
        yield f"## {markdown_text(part['title'])}"
        if part.get("command"):
            yield _console(part["command"])
        yield from map(_prose, part.get("text", ()))
        yield from _shown(Table(**table) for table in part.get("tables", ()))
        for image in part.get("images", ()):
            yield f"![{markdown_text(image['alt'])}]({image['path']})"


def pages(stored: Stored) -> dict[str, str]:
    """By their place under docs/."""
    makers = {"": _summary, "/models": _models, "/talk": _talk, "/knowledge": _knowledge}
    return {f"results{name}.md": "\n\n".join(make(stored)) + "\n" for name, make in makers.items()}


def plot(stored: Stored, path: Path) -> None:
    runs = _runs(stored).items()
    chosen = {m: [x for key, x in runs if key in (("pcc", m), ("parcorfull", m))] for m in MODELS}
    shipped.reliability({model: found for model, found in chosen.items() if found}, path)
