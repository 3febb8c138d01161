"""docs/performance.md, from the stored figures."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mlncoref.errors import InputError

Figures = dict[str, Any]

VERSION = 1
FIGURES = Path(__file__).resolve().with_name("figures.json")
PAGE = FIGURES.parent.parent / "docs" / "performance.md"

ARTICLES, ARTICLE_TOKENS, CORES, CORE_HOUR_PRICE = 1_000_000, 600, 64, 0.05
MODELS = ("de-fast", "de")

_INTRODUCTION = """\
# Performance

`python -m benchmarks` measures and writes this page. Seconds are CPU time on one thread, unless a
table says "by the clock". Memory is the peak resident size of one process, in GB of 10⁹ bytes.
The last table says with which version and on which machine each part was measured.
The model is `de-fast` where none is named. Seconds do not carry over to other machines, and the
ratios of `de` only to those alike in VNNI, the integer instructions that its encoder gains from."""

_REPEATING = """\
## Measuring again

```console
$ python -m benchmarks             # speed, hard and jobs: a few minutes
$ python -m benchmarks long many   # or release, learning, cluster; other parts keep their figures
$ python -m benchmarks all
```

Run it in the checkout, on Linux or macOS. It needs the folders `de-eltec` (with `level1/`),
`de-droc` and `de-gerdracor-coref` under `MLNCOREF_DATA`, and `cluster` needs the extra `[dask]`.
"spaCy alone" is the pipeline as `spacy.load` gives it. mlncoref runs the same pipeline on NumPy's
BLAS, which is faster than spaCy's own on this machine, so a ratio can be below 1.
Where PyTorch is installed, spaCy imports it, which adds to start-up time and memory.
The first `learning` also parses its corpora. The raw figures are in `benchmarks/figures.json`.

The load is the machine's load average when a part began or ended, whichever is higher. Above the
number of cores, other work was running: that spoils times by the clock and blurs CPU time."""


def stored() -> Figures:
    if not FIGURES.exists():
        return {"format_version": VERSION, "parts": {}}
    figures: Figures = json.loads(FIGURES.read_bytes())
    if figures["format_version"] > VERSION:
        raise InputError(f"{FIGURES}: written by a newer version. Delete it, or update.")
    return figures


def render(parts: dict[str, Figures]) -> str:
    blocks = [_INTRODUCTION]
    for name, (title, section) in _SECTIONS.items():
        blocks.append(f"## {title}")
        missing = f"Not measured yet: run `python -m benchmarks {name}`."
        blocks += section(parts[name]) if name in parts else [missing]
    if "speed" in parts:
        blocks += _million(parts["speed"], parts.get("cluster"))
    measured = [
        (f"`{n}`", parts[n]["version"], parts[n]["machine"], f"{parts[n]['load']:.1f}")
        for n in _SECTIONS
        if n in parts
    ]
    return (
        "\n\n".join(
            [
                *blocks,
                _REPEATING,
                _table(("Part", "Measured with mlncoref", "Machine", "Load"), *measured),
            ]
        )
        + "\n"
    )


def _table(heading: Sequence[str], *rows: Sequence[str]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def _seconds(speed: Figures, system: str) -> float:
    return float(sum(kind[system] for kind in speed["seconds"].values()))


def _rate(speed: Figures, system: str) -> float:
    return float(sum(speed["tokens"].values()) / _seconds(speed, system))


def _speed(part: Figures) -> Iterator[str]:
    tokens = part["tokens"]
    yield (
        f"From raw text to a result, against `nlp(text)` with the stock `{part['parser']}`, on\n"
        f"{tokens['modern']:,} tokens of short modern texts and {tokens['novels']:,} of passages "
        "from novels. The three take turns on each text,\nand loading is not counted. Memory is "
        "that of `mlncoref resolve` on the same texts."
    )
    rows = [("spaCy alone", f"{_rate(part, 'spacy'):,.0f}", *[""] * 4)]
    for model in MODELS:
        ratio, memory = _seconds(part, model) / _seconds(part, "spacy"), part["memory"][model]
        kinds = (part["seconds"][kind] for kind in ("modern", "novels"))
        rows.append(
            (
                f"`{model}`",
                f"{_rate(part, model):,.0f}",
                *(f"{kind[model] / kind['spacy']:.2f} ×" for kind in kinds),
                f"**{ratio:.2f} ×**",
                f"**{memory:.2f} GB**",
            )
        )
    yield _table(("", "Tokens/s", "Modern", "Novels", "Both", "Memory"), *rows)


def _release(part: Figures) -> Iterator[str]:
    yield (
        f"This checkout and release {part['commit']} in one run, each with its own models and "
        "formulas,\non the texts above."
    )
    works = [(f"Resolving with `{name}`", each) for name, each in part["resolving"].items()]
    works.append(("`train --corpus droc --formulas tuggener`", part["learning"]))
    rows = [(work, f"{then / now:.2f} ×") for work, (then, now) in works]
    yield _table(("", "Speed, against the release"), *rows)


def _learning(part: Figures) -> Iterator[str]:
    yield (
        "From parsed documents to weights, on the first documents of DROC's train split and then\n"
        "GerDraCor's. `train` is all that `mlncoref train` does between parsing and saving: two\n"
        "passes of collecting evidence and learning, calibration and standard errors."
    )
    rows = [
        (
            f"`{each['formulas']}`",
            *(f"{each[count]:,}" for count in ("pronouns", "instances", "weights")),
            f"{each['seconds']:.1f} s",
        )
        for each in part["sets"]
    ]
    yield _table(("Formulas", "Pronouns", "All instances", "Weights", "`train`"), *rows)


def _long(part: Figures) -> Iterator[str]:
    yield (
        "Stretches of ten novels as one document, against the first tenth of each stretch, with\n"
        "`mlncoref resolve --format jsonl`. Start-up is subtracted, and the growth in time is\n"
        "scaled to exactly ten times the tokens."
    )
    (few, more), (quick, slow), memory = part["tokens"], part["seconds"], part["memory"]
    growth = slow / quick * 10 * few / more
    yield _table(
        ("", f"{few:,} tokens", f"{more:,} tokens", "Growth"),
        (
            "Time",
            f"{quick:.0f} s",
            f"{slow:.0f} s",
            f"{growth:.1f} ×",
        ),
        ("Memory", *(f"{gb:.2f} GB" for gb in memory), ""),
    )


def _hard(part: Figures) -> Iterator[str]:
    yield "The whole command, start-up included."
    rows = [
        (
            "*Lotse Brandt ging an Bord. Er grüßte. Kapitän Voigt trat ans Ruder. Er nickte.* "
            "2,000 times over",
            f"{part['men']:,} chains with *er*, {'all' if part['men_right'] else 'not all'} right",
            f"{part['men_seconds']:.1f} s",
        )
    ]
    rows += [
        (
            f"A list of {each['words']:,} words without punctuation",
            "refused" if each["refused"] else "resolved",
            f"{each['seconds']:.1f} s",
        )
        for each in part["lists"]
    ]
    yield _table(("Input", "Outcome", "Time"), *rows)


def _jobs(part: Figures) -> Iterator[str]:
    yield (
        f"A folder of {part['documents']:,} passages with {part['tokens']:,} tokens, start-up "
        f"included. The two outputs are {'the same' if part['same'] else '**not** the same'},\n"
        "byte for byte."
    )
    gain = part["wall"][0] / part["wall"][1]
    wall, cpu = ([f"{seconds:.1f} s" for seconds in part[clock]] for clock in ("wall", "cpu"))
    yield _table(
        ("", "`--jobs 1`", "`--jobs 2`", "Throughput"),
        ("By the clock", *wall, f"{gain:.2f} ×"),
        ("CPU time", *cpu, ""),
    )


def _many(part: Figures) -> Iterator[str]:
    few, more = part["tokens"]
    yield (
        f"Folders of different passages from novels ({few:,} and {more:,} tokens), with one job,\n"
        "into one jsonl file."
    )
    growth = part["memory"][1] / part["memory"][0]
    memory = (f"{gb:.2f} GB" for gb in part["memory"])
    yield _table(
        ("", *(f"{count:,} documents" for count in part["documents"]), "Growth"),
        ("Memory", *memory, f"{growth:.3f} ×"),
    )


def _feeding(part: Figures) -> float:
    """The command's own seconds for one more document."""
    (few, more), (quick, slow) = part["documents"], part["seconds"]
    return float((slow - quick) / (more - few))


def _cluster(part: Figures) -> Iterator[str]:
    few, more = part["documents"]
    yield (
        f"With `--scheduler`, the command itself spends {1000 * _feeding(part):.1f} ms on a "
        "document of about 500 tokens: reading,\nchecking, sending and writing. That is "
        f"the difference between runs of {few} and {more} documents on two\n"
        "Dask workers on loopback."
    )


def _million(speed: Figures, cluster: Figures | None) -> Iterator[str]:
    tokens = ARTICLES * ARTICLE_TOKENS
    output = tokens * speed["output_bytes"] / sum(speed["tokens"].values()) / 1e9
    yield "## What a million articles cost"
    yield (
        f"Worked out from the tokens per second above, not run. It assumes {ARTICLE_TOKENS} tokens "
        f"an article, one\nworker a core, and a price of €{CORE_HOUR_PRICE} a core-hour: put in "
        f"your own. The jsonl output takes about {output:.0f} GB."
    )
    heading = ["", "Core-hours", f"Hours on {CORES} cores", f"Memory for {CORES} workers", "Price"]
    rows = []
    for model in MODELS:
        hours, memory = tokens / _rate(speed, model) / 3600, CORES * speed["memory"][model]
        row = [f"`{model}`", f"{hours:,.0f}", f"{hours / CORES:.1f}", f"{memory:.0f} GB"]
        row.append(f"€{hours * CORE_HOUR_PRICE:,.2f}")
        if cluster:
            row.append(f"{ARTICLE_TOKENS / _rate(speed, model) / _feeding(cluster):,.0f}")
        rows.append(row)
    yield _table(heading + ["Workers one command can feed"] * bool(cluster), *rows)
    if cluster:
        yield "For more workers than that, split the input among several commands."


_SECTIONS: dict[str, tuple[str, Callable[[Figures], Iterator[str]]]] = {
    "speed": ("Speed and memory", _speed),
    "release": ("Beside the first release", _release),
    "learning": ("Learning", _learning),
    "long": ("Long documents", _long),
    "hard": ("Repetition and lists", _hard),
    "jobs": ("Two jobs", _jobs),
    "many": ("Many documents", _many),
    "cluster": ("Feeding a cluster", _cluster),
}
