"""The figures of `mlncoref evaluate` as tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from mlncoref.eval.experiments.findings import BASELINES
from mlncoref.eval.experiments.runs import GOLD, MODEL, OTHER, PAIRWISE, WITHOUT
from mlncoref.eval.matching.words import RELATIVE
from mlncoref.eval.metrics import causes
from mlncoref.eval.report import scores
from mlncoref.eval.report.scores import POOLED, Figures, arcs_cell, p_cell, success_cell
from mlncoref.render.tabulation import NOTHING, Figure, Table, percent
from mlncoref.render.view import counted

NAMES = {
    "recent": "Most recent",
    "rules": "Salience rules",
    "timbl": "TiMBL",
    MODEL: "MLN",
    OTHER: "Other model",
    PAIRWISE: "Mention-pair",
    GOLD: "Gold chains",
}


def tables(found: Figures) -> list[Table]:
    """All that the figures give, in the order of the talk."""
    made = [
        setting(found),
        headline({"all": found["headline"], **found["genres"]}),
        *talk(found),
        *experiments(found),
        scores.metric_table(found, "Coreference, MLN"),
        reliability(found),
        error_causes(found),
        *error_lists(found),
    ]
    return [table for table in made if table.rows]


def experiments(found: Figures) -> list[Table]:
    makers = (
        comparisons,
        by_gender,
        candidates,
        gain_ratios,
        ablation,
        held_out,
        ratio_tests,
        mention_pair,
    )
    return [make(found) for make in makers]


def setting(found: Figures) -> Table:
    size = f"{counted(found['documents'], 'document')}, {counted(found['tokens'], 'token')}"
    rows = [[NAMES[name], how] for name, how in found["methods"].items()]
    note = (
        "This corpus annotates people only. Links between things cannot be judged, so rely on "
        "success and recall."
    )
    title = f"{found['corpus']}, {found['split']}: {size}"
    return Table(title, ["System", "Made from"], rows, note if found["people_only"] else "", 2)


def headline(parts: Mapping[str, Figures]) -> Table:
    """A column for the corpus, and one for each genre. Only the first has intervals."""

    def chains(name: str) -> Callable[[Figures], str]:
        return lambda x: percent(x[name]["f1"], x[name]["interval"]) if x[name] else NOTHING

    def error(name: str) -> Callable[[Figures], str]:
        return lambda x: p_cell(x["calibration_error"][name])

    cells: dict[str, Callable[[Figures], str]] = {
        "Tokens": lambda x: Figure(x["tokens"], ","),
        f"Anaphors, {POOLED}": lambda x: Figure(x["pronouns"]["success"]["anaphors"], ","),
        "Their success": lambda x: success_cell(x["pronouns"]["success"]),
        "Their ARCS F1": lambda x: arcs_cell(x["pronouns"]["arcs"]),
        "Their calibration error": error(POOLED),
        "ARCS F1, es": lambda x: arcs_cell(x["es"]["arcs"]),
        "CoNLL F1": chains("conll"),
        "Without relatives, reflexives": chains("conll_without_relatives_and_reflexives"),
        "On annotated mentions": chains("conll_on_annotated"),
        "Calibration error, nouns": error("nouns"),
    }
    rows = []
    for label, cell in cells.items():
        first, *rest = map(cell, parts.values())
        rest = [Figure(x.value, ".1f") if isinstance(x, Figure) and x.interval else x for x in rest]
        rows += [[label, first, *rest]] * (first != NOTHING)
    return Table("Headline figures, MLN", ["", *parts], rows)


def talk(found: Figures) -> Iterator[Table]:
    """ARCS F1 and success for each pronoun and system."""
    cells: dict[str, Callable[[Figures], str]] = {"arcs": arcs_cell, "success": success_cell}
    columns = found["annotated"]
    for measure, title in (("arcs", "ARCS F1 (inferred)"), ("success", "Success rate")):
        rows = [
            [NAMES[name], *(cells[measure](system["pronouns"][c][measure]) for c in columns)]
            for name in (*BASELINES, OTHER, MODEL)
            if (system := found["systems"].get(name))
        ]
        note = scores.INTERVALS if found["documents"] > 1 else ""
        if quoted := found.get("published"):
            rows += [
                [f"{name} (published)", *(percent(row.get(c)) for c in columns)]
                for name, row in quoted[measure].items()
            ]
            note += f" {_quoted(quoted)}"
        yield Table(title, ["", *columns], rows, note.strip())


def _quoted(quoted: Figures) -> str:
    return (
        f"Published: not measured here, but quoted from {quoted['source']}, for {quoted['data']}. "
        "Its documents, parses and mentions may differ from these."
    )


def _measures(found: Figures) -> list[tuple[str, str]]:
    chosen = [(f"ARCS F1 {POOLED}", "ARCS F1"), (f"Success {POOLED}", "Success")]
    return chosen + [(f"Success {RELATIVE}", "Success, relatives")] * (
        RELATIVE in found["annotated"]
    )


def _difference_table(
    found: Figures, title: str, pairs: Sequence[tuple[str, Figures]], note: str
) -> Table:
    measures = _measures(found)
    rows = []
    for label, pair in pairs:
        rows.append([label])
        for name, _ in measures:
            x = pair["measures"].get(name, {"value": None, "interval": None, "p": None})
            rows[-1] += percent(x["value"], x["interval"], "+"), p_cell(x["p"])
    columns = [column for _, heading in measures for column in (heading, "p")]
    return Table(f"{title}, on {POOLED}", ["", *columns], rows, f"{note} {scores.PAIRED}".strip())


def comparisons(found: Figures) -> Table:
    pairs = [
        (f"{NAMES[pair['first']]} vs {NAMES[pair['second']]}", pair)
        for pair in found["differences"]
        if pair["second"] in NAMES
    ]
    return _difference_table(found, "Paired tests", pairs, "The first system less the second.")


def ablation(found: Figures) -> Table:
    pairs = [
        (pair["second"].removeprefix(WITHOUT), pair)
        for pair in found["differences"]
        if pair["second"].startswith(WITHOUT)
    ]
    note = "The full model less one trained without the template: above zero, the template helps."
    return _difference_table(found, "Ablation", pairs, note)


def held_out(found: Figures) -> Table:
    rows = []
    for each in found.get("ablation", ()):
        right, fit = each["accuracy"], each["log_likelihood"]
        gain = Figure(fit["value"], "+z.4f", fit["interval"]) if fit["count"] else NOTHING
        rows.append(
            [
                *(each["template"], each["where"], str(fit["count"]), percent(right["full"])),
                *(percent(right["value"], right["interval"], "+"), p_cell(right["p"])),
                *(gain, p_cell(fit["p"])),
            ]
        )
    note = (
        "The full model less one trained without the template. Right: the decisions of a whole "
        "run, that for no antecedent included. Log-likelihood: of the right answer, per instance, "
        f"with all earlier answers right. {scores.PAIRED}"
    )
    columns = ["", "Where", "Instances", "Right %", "Gain", "p", "Log-likelihood gain", "p"]
    return Table("Held-out ablation, by class", columns, rows, note, 2)


def ratio_tests(found: Figures) -> Table:
    rows = [
        [name, Figure(x["statistic"], ".2f"), str(x["freedom"]), p_cell(x["p"])]
        for name, x in found.get("likelihood_ratio", {}).items()
    ]
    note = (
        "On the documents that were learned from. The test takes instances as independent, unlike "
        "the held-out figures. With no degree of freedom, other templates say all that this says."
    )
    return Table("Likelihood-ratio tests", ["", "χ²", "df", "p"], rows, note)


def by_gender(found: Figures) -> Table:
    cells = [
        percent(x["value"], x["interval"], "+")
        for x in found["masculine_less_feminine_and_plural"].values()
    ]
    rows = [["er+sein less sie+ihr", *cells]] if cells else []
    return Table("Masculine against feminine and plural, MLN", ["", "ARCS F1", "Success"], rows)


def candidates(found: Figures) -> Table:
    quoted = found.get("published", {})
    rows = [
        [
            lemma + mark,
            str(x["count"]),
            percent(x["resolvable"]),
            Figure(x["mean_candidates"], ".2f"),
        ]
        for mark, source in (("", found), (" (published)", quoted))
        for lemma, x in source.get("candidates", {}).items()
        if lemma in found["annotated"]
    ]
    note = "Resolvable: a candidate belongs to the right entity."
    return Table("Candidates", ["", "Anaphors", "Resolvable %", "Mean candidates"], rows, note)


def gain_ratios(found: Figures) -> Table:
    """The features by their gain ratio for the first type of pronoun."""
    by_type = found.get("gain_ratios", {})
    first: dict[str, float] = next(iter(by_type.values()), {})
    rows = [
        [feature, *(Figure(ratios[feature], ".4f") for ratios in by_type.values())]
        for feature in sorted(first, key=first.__getitem__, reverse=True)
    ]
    note = f"Over the pairs of pronoun and candidate in {found.get('gain_ratios_of')}."
    return Table("Gain ratios", ["", *by_type], rows, note)


def mention_pair(found: Figures) -> Table:
    rows = []
    for name in (MODEL, PAIRWISE, GOLD) if "consistency" in found else ():
        figures = [NOTHING] * 3
        if system := found["systems"].get(name):
            pooled, conll = system["pronouns"][POOLED], system["conll"]
            figures = [arcs_cell(pooled["arcs"]), success_cell(pooled["success"])]
            figures.append(percent(conll["f1"], conll["interval"]))
        counts = found["consistency"][name]
        label = "Entity-mention" if name == MODEL else NAMES[name]
        rows.append([label, *figures, f"{counts['inconsistent']} of {counts['chains']}"])
    note = (
        "Inconsistent: of the chains with er, sie, sein or ihr, those in which one of them cannot "
        "agree with another or with a full name. Some are right, as in: das Mädchen, sein Hut, sie."
    )
    columns = ["", "ARCS F1", "Success", "CoNLL F1", "Inconsistent chains"]
    return Table("Entity-mention against mention-pair", columns, rows, note)


def reliability(found: Figures) -> Table:
    rows = [
        [percent(x["probability"]), percent(x["accuracy"]), str(x["decisions"])]
        for x in found["calibration"]["all pronouns"]["bins"]
    ]
    errors = (
        f"{x['expected_error']:.3f} for {name}"
        for name, x in found["calibration"].items()
        if x["bins"]
    )
    note = f"Expected calibration error: {', '.join(errors)}."
    columns = ["Mean probability %", "Right %", "Decisions"]
    return Table("Calibration, MLN", columns, rows, note, 0)


def error_causes(found: Figures) -> Table:
    groups = {name: x for name, x in found["causes"].items() if any(x.values())}
    rows = [
        [label, *(str(counts[cause]) for counts in groups.values())]
        for cause, label in causes.LABELS.items()
    ]
    note = "A pronoun is counted if it is wrong by success or by ARCS."
    return Table("Errors by cause, MLN", ["", *groups], rows if groups else [], note)


def error_lists(found: Figures) -> Iterator[Table]:
    for cause, label in causes.LABELS.items():
        rows = [
            [f"{x['doc_key']}:{x['token']}", x["context"], x["detail"]]
            for x in found.get("errors", ())
            if x["cause"] == cause
        ]
        title = f"{label}: [[pronoun]], {{right antecedent}}, <chosen antecedent>"
        yield Table(title, ["Document:token", "Context", "Why"], rows, labels=3, prose=True)
