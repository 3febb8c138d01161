"""Each part takes an empty folder and gives its figures: seconds, GB and counts."""

import json
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import mlncoref
from benchmarks import texts
from benchmarks.machine import resolve
from benchmarks.page import MODELS, Figures
from benchmarks.release import release
from mlncoref.inputs import limits

PRONOUNS = 20_000
_CORPORA = {"droc": "de-droc", "gerdracor": "de-gerdracor-coref"}
TWO_MEN = "Lotse Brandt ging an Bord. Er grüßte. Kapitän Voigt trat ans Ruder. Er nickte. "
ROUNDS = 2_000


def _cpu(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _file(path: Path, text: str) -> Path:
    path.write_text(text, "utf-8")
    return path


def speed(scratch: Path) -> Figures:
    """Both models against spaCy's stock pipeline, taking turns on each text."""
    from mlncoref.parsing.fetch import load_pipeline

    kinds = {"modern": texts.modern(6_000), "novels": texts.excerpts(6, 1_000)}
    folder = texts.write_folder(scratch / "texts", [*kinds["modern"], *kinds["novels"]])
    outputs = {model: scratch / f"{model}.jsonl" for model in MODELS}
    resolvers = {model: mlncoref.load(model) for model in MODELS}
    # A first run may download and convert the encoder, which is not what is measured.
    resolve(_file(scratch / "first.txt", TWO_MEN), outputs["de"], "--model", "de")
    memory = {model: resolve(folder, outputs[model], "--model", model).memory for model in MODELS}

    systems: dict[str, Callable[[str], Any]] = {m: resolvers[m].resolve for m in MODELS}
    systems["spacy"] = nlp = load_pipeline(resolvers["de-fast"].parser.name)
    for system in systems.values():
        system(TWO_MEN * 5)
    names = list(systems)
    seconds = {kind: dict.fromkeys(names, 0.0) for kind in kinds}
    for kind, some in kinds.items():
        for text in some:
            names.append(names.pop(0))
            for name in names:
                seconds[kind][name] += _cpu(partial(systems[name], text))
    return {
        "tokens": {kind: sum(len(nlp.make_doc(t)) for t in some) for kind, some in kinds.items()},
        "seconds": seconds,
        "memory": memory,
        "output_bytes": outputs["de"].stat().st_size,
        "parser": resolvers["de-fast"].parser.label,
    }


def learning(scratch: Path) -> Figures:
    """From parsed documents to weights, as `mlncoref train` does it."""
    from mlncoref.corpora.named import load_corpus
    from mlncoref.formulas.files import load_formulas
    from mlncoref.parsing.annotation import parsed
    from mlncoref.parsing.parser import Parser
    from mlncoref.training.collect import collect
    from mlncoref.training.trainer import Recipe, train

    parser = Parser()
    corpora = (load_corpus(name, texts.data_folder() / folder) for name, folder in _CORPORA.items())
    supply = (parsed([each], "spacy", parser)[0] for corpus in corpora for each in corpus)
    talk, documents, pronouns = load_formulas(["tuggener"]), [], 0
    while pronouns < PRONOUNS:
        documents.append(next(supply))
        pronouns += sum(each.answer is not None for each in collect(documents[-1], talk))
    sets = []
    for name in ("tuggener", "german"):
        started = time.process_time()
        trained = train(documents, Recipe(load_formulas([name])))
        sets.append(
            {
                "seconds": time.process_time() - started,
                "formulas": name,
                "pronouns": pronouns,
                "instances": sum(map(len, trained.instances)),
                "weights": trained.network.size,
            }
        )
    return {"sets": sets}


def hard(scratch: Path) -> Figures:
    """One passage 2,000 times over, and lists of nouns without any punctuation."""
    output = scratch / "out.jsonl"
    men = resolve(_file(scratch / "men.txt", TWO_MEN * ROUNDS), output)
    chains = [chain for chain in json.loads(output.read_bytes())["cluster_texts"] if "Er" in chain]
    words = (word for novel in texts.novels() for line in novel for word in line.split())
    nouns = list(islice((word for word in words if word.isalpha() and word.istitle()), 20_000))
    figures: Figures = {
        "men": len(chains),
        "men_right": chains
        == [[name, "Er"] * ROUNDS for name in ("Lotse Brandt", "Kapitän Voigt")],
        "men_seconds": men.cpu,
        "lists": [],
    }
    for count in (len(nouns), limits.MAX_SENTENCE):
        cost = resolve(
            _file(scratch / "list.txt", " ".join(nouns[:count])), output, may_refuse=True
        )
        figures["lists"].append({"words": count, "seconds": cost.cpu, "refused": cost.refused})
    return figures


def jobs(scratch: Path) -> Figures:
    """One folder with one job and with two, by the clock, start-up included."""
    folder = texts.write_folder(scratch / "texts", texts.excerpts(400, 400, each=30))
    one, two = (resolve(folder, scratch / str(n), "--jobs", n) for n in (1, 2))
    first, second = ([p.read_bytes() for p in sorted((scratch / n).iterdir())] for n in "12")
    return {
        "documents": len(list(folder.iterdir())),
        "tokens": texts.tokens_in(scratch / "1"),
        "wall": [one.wall, two.wall],
        "cpu": [one.cpu, two.cpu],
        "same": first == second,
    }


def long(scratch: Path) -> Figures:
    """Stretches of ten novels as one document, against the first tenth of each stretch."""
    stretches = texts.excerpts(10, 101_000)
    tenths = [next(texts.cut(stretch.split("\n\n"), 10_100)) for stretch in stretches]
    small = _file(scratch / "small.txt", "\n\n".join(tenths))
    large = _file(scratch / "large.txt", "\n\n".join(stretches))
    outputs = [scratch / "small.jsonl", scratch / "large.jsonl"]
    start = resolve(_file(scratch / "start.txt", "Er kam."), outputs[0])
    # The small one runs before and after, which evens out a machine that changes its pace.
    before, whole, after = (resolve(p, outputs[p == large]) for p in (small, large, small))
    return {
        "tokens": [texts.tokens_in(output) for output in outputs],
        "seconds": [(before.cpu + after.cpu) / 2 - start.cpu, whole.cpu - start.cpu],
        "memory": [before.memory, whole.memory],
    }


def many(scratch: Path) -> Figures:
    """Folders of 1,000 and of 10,000 different passages. The first is every tenth of the second."""
    passages = texts.excerpts(10_000, 50, each=200)
    folders = [texts.write_folder(scratch / str(step), passages[::step]) for step in (10, 1)]
    costs = [resolve(folder, folder.with_suffix(".jsonl")) for folder in folders]
    return {
        "documents": [len(passages[::10]), len(passages)],
        "tokens": [texts.tokens_in(folder.with_suffix(".jsonl")) for folder in folders],
        "memory": [cost.memory for cost in costs],
    }


def cluster(scratch: Path) -> Figures:
    """What the command itself spends on each document while two Dask workers resolve them."""
    import importlib

    passages = texts.excerpts(130, 400, each=30)
    sizes = [10, len(passages)]
    folders = [texts.write_folder(scratch / str(size), passages[:size]) for size in sizes]
    with importlib.import_module("distributed").LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        options = "--scheduler", local.scheduler_address
        few, more = (resolve(folder, folder.with_suffix(".jsonl"), *options) for folder in folders)
    return {"documents": sizes, "seconds": [few.cpu, more.cpu]}


PARTS: dict[str, Callable[[Path], Figures]] = {
    part.__name__: part for part in (speed, release, learning, hard, jobs, long, many, cluster)
}
