"""The runs behind each part of the results pages. No text of a corpus is kept."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory

import mlncoref
from mlncoref.eval.report.scores import POOLED, Figures
from mlncoref.models.store import load_model

MODELS = ("de", "de-fast")
CORPORA = {
    "pcc": "PCC",
    "parcorfull": "ParCorFull",
    "real": "real",
    "droc": "DROC",
    "gerdracor": "GerDraCor",
}
ADAPTED, SIZES = "de-fast", (3, 10, 30)
TEMPLATES = ("ne_type", "animacy", "sentence_distance")

_EXPERIMENTS = {
    "pcc": {"folds": 5, "ablate": ["all"]},
    "parcorfull": {"ablate": ["all"]},
    "droc": {"ablate": ["ne_type", "animacy"]},
}
_SHIPPED = ("headline", "genres", "calibration", "causes", "pronouns", "signature")
_KEPT = (
    *("corpus", "split", "documents", "tokens", "annotated", "people_only", "methods", "systems"),
    *("differences", "masculine_less_feminine_and_plural", "candidates", "consistency", "causes"),
    *("gain_ratios", "gain_ratios_of", "calibration", "signature"),
)


def digest(part: str) -> str:
    """That of the shipped model which a part measures, if it measures one."""
    model = ADAPTED if part == "adapting" else part.rpartition("-")[0]
    return load_model(model).digest if model in MODELS else ""


def shipped(model: str, corpus: str) -> Figures:
    found = mlncoref.evaluate(corpus, model, baselines=[]).figures
    return {name: found[name] for name in _SHIPPED}


def adapting() -> Figures:
    """Adapt to some of PCC's texts, and measure on its others and on ParCorFull's dev split."""
    pcc, elsewhere = mlncoref.Corpus("pcc"), mlncoref.Corpus("parcorfull")
    keys = sorted(each.key for each in pcc.documents())
    random.Random(0).shuffle(keys)
    pool, rest = keys[: max(SIZES)], pcc.select(keys[max(SIZES) :])

    def measured(model: str) -> Figures:
        return {
            name: mlncoref.evaluate(corpus, model, baselines=[]).figures["headline"]
            for name, corpus in (("same", rest), ("elsewhere", elsewhere))
        }

    def runs() -> Iterator[Figures]:
        yield {"documents": 0, "tokens": 0, **measured(ADAPTED)}
        for size in SIZES:
            part = pcc.select(pool[:size])
            tokens = sum(len(each.tokens) for each in part.documents())
            with TemporaryDirectory() as folder:
                mlncoref.train(part, start=ADAPTED).save(folder)
                yield {"documents": size, "tokens": tokens, **measured(folder)}

    def brief(found: Figures) -> list[float]:
        pronouns = found["pronouns"]
        return [pronouns["success"]["rate"], pronouns["arcs"]["f1"], found["conll"]["f1"]]

    return {
        "tested": len(rest.documents()),
        "runs": [x | {n: brief(x[n]) for n in ("same", "elsewhere")} for x in runs()],
    }


def talk(corpus: str) -> Figures:
    """One pass, so that the MLN and TiMBL learn from the same instances."""
    chosen, baselines = _EXPERIMENTS[corpus], ["recent", "rules", "timbl"]
    found = mlncoref.evaluate(
        corpus, formulas="tuggener", passes=1, baselines=baselines, mention_pair=True, **chosen
    ).figures
    for pair in found["differences"]:
        measures = pair["measures"].items()
        pair["measures"] = {name: x for name, x in measures if name.endswith((POOLED, "das"))}
    found["systems"] = {name: x for name, x in found["systems"].items() if " " not in name}
    options = [f"--baseline {x}" for x in baselines] + [f"--ablate {x}" for x in chosen["ablate"]]
    options += [f"--folds {chosen['folds']}"] if "folds" in chosen else []
    command = f"mlncoref evaluate --corpus {corpus} --formulas tuggener --passes 1 --mention-pair"
    return {"command": " ".join([command, *options]), **{x: found[x] for x in _KEPT if x in found}}


def weights() -> Figures:
    model = mlncoref.train("parcorfull", formulas="tuggener", passes=1).resolver.model
    return {
        "command": [
            "mlncoref train --corpus parcorfull --formulas tuggener --passes 1",
            "mlncoref weights models/parcorfull " + " ".join(f"--formula {x}" for x in TEMPLATES),
        ],
        "instances": model.corpora[0]["instances"],
        "tables": {
            name: [[key, *weight] for key, weight in sorted(model.network.tables[name].items())]
            for name in TEMPLATES
        },
    }


PARTS: dict[str, Callable[[], Figures]] = {
    **{f"{m}-{c}": partial(shipped, m, c) for m in reversed(MODELS) for c in CORPORA},
    "adapting": adapting,
    **{f"talk-{corpus}": partial(talk, corpus) for corpus in _EXPERIMENTS},
    "talk-weights": weights,
}
