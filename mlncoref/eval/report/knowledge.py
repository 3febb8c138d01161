"""The tables and the plot of the knowledge network's experiments, from their counts."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mlncoref.eval.metrics import resampling
from mlncoref.eval.metrics.chains import Counts
from mlncoref.eval.metrics.tally import Measure, Tally
from mlncoref.files import write_text
from mlncoref.knowledge.network import names, scoring
from mlncoref.knowledge.network.items import TYPES
from mlncoref.render.tabulation import NOTHING, Table, percent

FIGURES, PLOT = "knowledge-network.json", "knowledge-threshold.svg"
ALL, STRICT = "all", "all, strict"

ByDocument = Sequence[Sequence[Sequence[int]]]  # as `scoring.count` gives them
Figures = Mapping[str, Any]


def _tallies(documents: ByDocument) -> list[Tally]:
    def counts(row: Sequence[int], gold: int = scoring.REACHABLE) -> Counts:
        return Counts(row[scoring.RIGHT], row[gold], row[scoring.RIGHT], row[scoring.PREDICTED])

    found = []
    for rows in documents:
        total = np.sum(rows, 0).tolist()
        pooled = {ALL: counts(total), STRICT: counts(total, scoring.GOLD)}
        found.append(Tally(dict(zip(TYPES, map(counts, rows), strict=True)) | pooled, {}))
    return found


def _measure(kind: str) -> Measure:
    return Measure(lambda tally: tally.chains[kind], lambda sums: Counts(*sums).score)


def figures(documents: ByDocument) -> dict[str, dict[str, Any]]:
    """Recall, precision, F1 and its interval, for each type of pronoun and for all."""
    tallies = _tallies(documents)
    return {
        kind: _measure(kind).of(tallies)._asdict()
        | {"interval": resampling.interval(_measure(kind), tallies)}
        for kind in (*TYPES, ALL, STRICT)
    }


def _f1(documents: ByDocument) -> str:
    pooled = figures(documents)[ALL]
    return percent(pooled["f1"], pooled["interval"])


def difference(first: ByDocument, second: ByDocument) -> resampling.Difference:
    return resampling.compare(_measure(ALL), _tallies(first), _tallies(second))


def by_type(title: str, systems: Mapping[str, ByDocument]) -> Table:
    items = np.sum(next(iter(systems.values())), 0)[:, scoring.ITEMS].tolist()
    sizes = dict(zip(TYPES, items, strict=True))
    rows = []
    for name, documents in systems.items():
        found = figures(documents)
        cells = [
            percent(found[kind][part]) if sizes.get(kind, 1) else NOTHING
            for kind in (*TYPES, ALL)
            for part in ("precision", "recall", "f1")
        ]
        rows.append([name, *cells[:-1], _f1(documents), percent(found[STRICT]["f1"])])
    columns = [
        f"{kind} {part}" for kind in ("TP", "Poss", "Dem", "All") for part in ("P", "R", "F1")
    ]
    note = "Pronouns: {:,} third personal (TP), {:,} possessive, {:,} demonstrative. ".format(
        *items
    )
    note += "Strict F1 also counts the gold mentions that are no candidates."
    return Table(title, ["", *columns, "Strict F1"], rows, note)


def verdict(change: resampling.Difference, seeds: Sequence[float]) -> str:
    """`seeds` has the complete model's F1 for each seed, and `change` is from the first of them.

    The first may be a lucky one, so the variant must also lie well away from their mean.
    """
    from_mean = seeds[0] + change.value - sum(seeds) / len(seeds)
    if change.sign * from_mean <= max(seeds) - min(seeds):
        return "no difference shown"
    return "better" if change.sign > 0 else "worse"


def _own(name: str, corpus: Figures) -> dict[str, ByDocument]:
    return {variant: run["counts"][name] for variant, run in corpus["runs"].items()}


def _seeds(runs: Mapping[str, ByDocument]) -> list[float]:
    return [figures(runs[v])[ALL]["f1"] for v in runs if v.startswith(names.COMPLETE)]


def _ablation(name: str, corpus: Figures) -> Table:
    runs = _own(name, corpus)
    seeds = _seeds(runs)
    rows = [[names.COMPLETE, "", _f1(runs[names.COMPLETE]), ""]]
    for variant, counts in runs.items():
        if variant not in (names.COMPLETE, names.GOLD):
            change = difference(counts, runs[names.COMPLETE])
            said = "" if variant.startswith(names.AGAIN) else verdict(change, seeds)
            rows.append([variant, said, _f1(counts), percent(change.value, change.interval, "+")])
    note = (
        f"Each row is trained anew. The complete model's seeds have a mean of "
        f"{percent(sum(seeds) / len(seeds))} and span {percent(max(seeds) - min(seeds))} points. "
        "A difference counts where its interval leaves out 0 and the row lies further from that "
        "mean than this span."
    )
    return Table(f"Ablations on {name}", ["", "Verdict", "F1", "Difference"], rows, note, 2)


def _gold_mentions(corpora: Figures) -> Table:
    rows = []
    for name, corpus in corpora.items():
        runs = _own(name, corpus)
        for system, spans, gold in (
            (names.RULES, corpus["baselines"][names.RULES], corpus["gold_baselines"][names.RULES]),
            (names.COMPLETE, runs[names.COMPLETE], runs[names.GOLD]),
        ):
            rows.append(
                [name, system, _f1(spans), percent(figures(spans)[STRICT]["f1"]), _f1(gold)]
            )
    columns = ["Corpus", "", "All spans", "All spans, strict", "Gold mentions"]
    note = "Gold mentions include the long ones, so that column compares with the strict one."
    return Table("Gold mentions (F1)", columns, rows, note, 2)


def _domains(corpora: Figures) -> Table:
    rows = []
    for name, corpus in corpora.items():
        full, plain = (corpus["runs"][v]["counts"] for v in (names.COMPLETE, names.NO_KNOWLEDGE))
        for target in corpora:
            gain = difference(full[target], plain[target])
            cells = _f1(plain[target]), _f1(full[target]), percent(gain.value, gain.interval, "+")
            rows.append([name, target, *cells])
    columns = ["Trained on", "Tested on", "Without knowledge", "Complete", "Difference"]
    note = "The threshold is that of the corpus trained on. Each model has one seed."
    return Table("Across domains (F1)", columns, rows, note, 2)


def tables(found: Figures) -> Iterator[Table]:
    corpora = found["corpora"]
    for name, corpus in corpora.items():
        runs = _own(name, corpus)
        shown = (names.NO_KNOWLEDGE, names.NO_ATTENTION, names.COMPLETE)
        systems = corpus["baselines"] | {v: runs[v] for v in shown if v in runs}
        yield by_type(f"{name}, test split", systems)
    ablated = {name: corpus for name, corpus in corpora.items() if corpus["ablated"]}
    yield from (_ablation(name, corpus) for name, corpus in ablated.items())
    yield _gold_mentions(ablated)
    if len(corpora) > 1:
        yield _domains(corpora)


def _paragraphs(found: Figures) -> Iterator[str]:
    settings = found["settings"]
    sources = ", ".join(f"{name} {count:,}" for name, count in found["sources"].items())
    mined = " The preferences are mined from the train splits, with a count above 1."
    yield (
        f"Counted in (pronoun, mention) pairs with exact boundaries, over spans of up to "
        f"{settings['max_width']} tokens. Brackets hold 95% bootstrap intervals over documents. "
        f"Encoder: `{settings['encoder']}`; {settings['epochs']} epochs. "
        f"Triplets: {sources}, and the linguistic features of each noun phrase."
        + mined
        * found["mined"]
    )
    for name, corpus in found["corpora"].items():
        runs = _own(name, corpus)
        loss = difference(runs[names.NO_KNOWLEDGE], runs[names.COMPLETE])
        run = corpus["runs"][names.COMPLETE]
        yield (
            f"{name}: {' / '.join(map(str, corpus['documents']))} documents and "
            f"{' / '.join(f'{n:,}' for n in corpus['items'])} pronouns in train / dev / test; "
            f"threshold {run['threshold']:g}; {run['seconds']} s of training on one core. "
            f"Without knowledge, F1 changes by {percent(loss.value, loss.interval, '+')}"
            + (
                f". Allowing for the seeds: {verdict(loss, _seeds(runs))}."
                if corpus["ablated"]
                else ", from one seed, so this does not show what chance alone does."
            )
        )


def _plot(corpora: Figures) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3.4 * len(corpora), 3.2), layout="constrained")
    panels = figure.subplots(1, len(corpora), sharey=True, squeeze=False)[0]
    for panel, (name, corpus) in zip(panels, corpora.items(), strict=True):
        curves = 100 * scoring.measures(np.array(corpus["runs"][names.COMPLETE]["curve"])).T
        for label, curve, line in zip(
            ("precision", "recall", "F1"), curves, ("--", ":", "-"), strict=True
        ):
            panel.semilogx(scoring.THRESHOLDS, curve, line, label=label)
        chosen = corpus["runs"][names.COMPLETE]["threshold"]
        panel.axvline(chosen, color="grey", linewidth=0.8, label="chosen on dev")
        panel.set_title(name, parse_math=False)
        panel.set(xlabel="selection threshold", ylim=(0, 100))
    panels[0].set_ylabel("percent, test split")
    panels[0].legend(frameon=False, fontsize="small")
    drawn = io.StringIO()
    with rc_context({"svg.hashsalt": "mlncoref", "svg.fonttype": "none"}):
        figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def check_output(folder: Path) -> None:
    """Fail now, and not after the training, if the plot or the figures cannot be written."""
    write_text(folder / ".mlncoref-trial", "")
    (folder / ".mlncoref-trial").unlink()


def write(found: Figures, command: str, folder: Path) -> list[Table]:
    """Write the tables with the counts behind them, and the threshold plot."""
    made = list(tables(found))
    page = {
        "format_version": 1,
        "order": 2,
        "title": "The knowledge-aware network",
        "command": [command],
        "text": list(_paragraphs(found)),
        "tables": [asdict(table) for table in made],
        "images": [{"path": PLOT, "alt": "Precision, recall and F1 against the threshold"}],
        "counts": found,
    }
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in page.items())
    write_text(folder / FIGURES, "{" + ",\n".join(lines) + "}\n")
    write_text(folder / PLOT, _plot(found["corpora"]))
    return made
