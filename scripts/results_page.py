"""docs/results.md from the stored figures. Its fixed prose states no result."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import results_claims as claims
import results_models as shipped
from results_runs import MODELS, PARTS, TEMPLATES

from mlncoref.eval.metrics import calibration
from mlncoref.eval.report import evaluation as report
from mlncoref.eval.report.scores import Figures
from mlncoref.mln.network import Weight
from mlncoref.render.tabulation import Table, as_markdown, markdown_text

Stored = Mapping[str, Figures]

CORPORA = {"pcc": "PCC", "parcorfull": "ParCorFull", "droc": "DROC"}
DEVELOPMENT = "development figures"

_OPENING = f"""\
# Results

`python scripts/results.py` measures the German figures and writes this page; with the name of a
part, such as `de-fast` or `talk-pcc`, it measures that part alone. It needs the corpora and, for
the shipped models, the outside scorer (see its `--help`). Do not edit the page by hand.
[Evaluation](evaluation.md) defines the measures, and [Performance](performance.md) has time and
memory.

**All German figures are {DEVELOPMENT}.** No shipped model was trained on these documents, but
the engine, the formulas and the settings were chosen while looking at them, so expect lower scores
on new text. Figures from different corpora are not comparable. Nothing here was measured on
TüBa-D/Z or SemEval-2010, the corpora of Tuggener's talk."""

_MODELS = """\
The models get tokens and sentence breaks, and nothing else. Unless a table says otherwise, the
figures are for *er*, *sie*, *sein* and *ihr* in all their forms, and come from an outside scorer
that shares no code with `mlncoref` and is not part of this repository. Its F1 follows ARCS: the
nearest noun before the pronoun in its chain must be of the right entity."""

_SCORERS = """\
The CorZu row is its stored output on ParZu parses, without its GermaNet list. The Coreferee row is
version 1.5 retrained on ParCorFull; its own model is probably better. Our models were developed
with PCC in view, which favours them.

PCC does not annotate relative pronouns. In *ein Bäcker, der seine Öfen heizt*, a resolver that
links *seine* to *der* is right, but the outside scorer finds *der* in no gold chain and counts a
failure. `mlncoref evaluate` knows what PCC annotates, and takes such pronouns out of the response
first. The third column does that for the outside scorer. What remains comes from the parse that
finds the heads, and from pronouns with no earlier noun in their gold chain. One pronoun is worth
almost half a point."""

_CALIBRATION = """\
![Share of right answers by probability given, for each model](results/reliability.svg)

Each dot is a bin of decisions on pronouns in PCC and ParCorFull, "no antecedent" included. Its area
follows their number. Below the diagonal, a model is too sure of itself. The expected calibration
error in the first table is the mean distance from the diagonal."""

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


def _models(stored: Stored) -> dict[str, Figures]:
    return {name: stored[name] for name in MODELS if name in stored}


def _shipped_models(stored: Stored) -> Iterator[str]:
    if not (models := _models(stored)):
        return
    yield from (f"## The shipped models ({DEVELOPMENT})", _MODELS)
    tables = (shipped.target_table, shipped.genre_table, shipped.pronoun_table)
    yield from _shown(table(models) for table in tables)
    yield "### Other systems, and the two scorers"
    yield from _shown([shipped.scorer_table(models, stored.get("peers", {}))])
    yield from (_SCORERS, "### Calibration", _CALIBRATION, "### Remaining errors on PCC")
    for name, model in models.items():
        yield from _shown([replace(report.error_causes(model["pcc"]), title=name)])
    runs = [model[corpus] for model in models.values() for corpus in ("pcc", "parcorfull")]
    yield from ("### Commands and signatures", _console(run["command"] for run in runs))
    yield "\n".join(f"- `{run['signature']}`" for run in runs)


def _talk(stored: Stored) -> Iterator[str]:
    corpora = {title: stored[f"talk-{n}"] for n, title in CORPORA.items() if f"talk-{n}" in stored}
    if not corpora:
        return
    yield from (f"## The talk's experiments ({DEVELOPMENT})", _TALK, "### Verdicts")
    yield from _shown([claims.claim_table(corpora)])
    for title, found in corpora.items():
        yield from (f"### {title}", _console([found["command"]]))
        tables = [report.setting(found), *report.talk(found), *report.experiments(found)]
        yield from _shown(tables)
        yield f"Signature: `{found['signature']}`"


def _weights(stored: Stored) -> Iterator[str]:
    if not (found := stored.get("weights")):
        return
    yield from ("## Weights learned from ParCorFull", _console(found["command"]))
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
        yield "## Knowledge"
        yield (
            "These figures come from the commands beside them, some of which train for minutes. "
            "`scripts/results.py` only lays them out. [Knowledge](knowledge.md) has the method."
        )
    for part in sorted(parts, key=lambda part: part.get("order", 0)):
        yield f"### {markdown_text(part['title'])}"
        if part.get("command"):
            yield _console(part["command"])
        yield from map(_prose, part.get("text", ()))
        yield from _shown(Table(**table) for table in part.get("tables", ()))
        for image in part.get("images", ()):
            yield f"![{markdown_text(image['alt'])}](results/{image['path']})"


def page(stored: Stored) -> str:
    """A part without stored figures is left out, and named."""
    missing = ", ".join(f"`{name}`" for name in PARTS if name not in stored)
    opening = [_OPENING, f"Parts that are not measured yet: {missing}."] if missing else [_OPENING]
    sections = (_shipped_models, _talk, _weights, _knowledge)
    return "\n\n".join([*opening, *(part for each in sections for part in each(stored))]) + "\n"


def plot(stored: Stored) -> str:
    curves = {name: shipped.curve(model) for name, model in _models(stored).items()}
    return calibration.plot(curves) if curves else ""
