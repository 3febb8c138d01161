"""`mlncoref train`."""

import shlex
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlncoref import progress
from mlncoref.errors import MlncorefWarning, UsageError

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver
    from mlncoref.training.data import Part


@click.command()
@click.option(
    "--corpus",
    "corpora",
    metavar="NAME",
    multiple=True,
    required=True,
    help="tuebadz, semeval2010, droc, gerdracor, parcorfull, modern, a format (conll, conllu, "
    "jsonl, webanno) or a path. May repeat.",
)
@click.option(
    "--path",
    "paths",
    multiple=True,
    help="The corpus's file, folder or archive. With several corpora, one for each, or NAME=PATH. "
    "Default: under $MLNCOREF_DATA.",
)
@click.option(
    "--weight",
    "weights",
    metavar="NAME=W",
    multiple=True,
    help="How much a corpus's instances count. Default: 1.",
)
@click.option(
    "--formulas",
    metavar="NAME|FILE",
    multiple=True,
    default=["german"],
    show_default=True,
    help="tuggener, german, context, or a .mln file. May repeat, to join several.",
)
@click.option(
    "--annotation",
    type=click.Choice(["spacy", "gold"]),
    default="spacy",
    show_default=True,
    help="Learn on spaCy's parse, as resolving raw text meets it, or on the corpus's own.",
)
@click.option(
    "--columns",
    type=click.Choice(["gold", "predicted"]),
    default="gold",
    show_default=True,
    help="Which columns of SemEval-2010 files are the corpus's own annotation.",
)
@click.option("--parser", metavar="PIPELINE", help="A German spaCy pipeline, by name or folder.")
@click.option(
    "--engine",
    type=click.Choice(["compiled", "pracmln"]),
    default="compiled",
    show_default=True,
    help="Learn with the sparse learner, or with stock pracmln's DCLL (slow).",
)
@click.option(
    "--knowledge",
    type=click.Path(readable=False),
    multiple=True,
    help="Triplets to learn the weights of knowledge from. May repeat.",
)
@click.option("--encoder", metavar="FOLDER", help="A local copy of the encoder, for use offline.")
@click.option(
    "--prior-stdev",
    type=click.FloatRange(0, 1000, min_open=True),
    metavar="S",
    help="The standard deviation of the weights' Gaussian prior. Default: 0.3.",
)
@click.option(
    "--passes",
    type=click.IntRange(1, 10),
    default=2,
    show_default=True,
    help="The first pass goes on from gold answers, each later one from the model's own.",
)
@click.option(
    "--temperature",
    type=click.FloatRange(0.1, 10),
    default=1.0,
    show_default=True,
    metavar="T",
    help="Divide the calibrated weights by this. Above 1, the model is less sure of itself.",
)
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write .mln and .db files for use in pracmln alone.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="MODEL_DIR",
    help="Default: models/NAME. An earlier model there is replaced.",
)
def command(**given: Any) -> None:
    """Learn a model's weights from the train split of one or more corpora.

    \b
    mlncoref train --corpus tuebadz --path tuebadz-11.0-exportXML-v2.xml
    mlncoref train --corpus droc --corpus modern --formulas tuggener -o models/mine
    """
    from mlncoref.api.resolver import Resolver
    from mlncoref.formulas.files import SETS, load_formulas
    from mlncoref.knowledge.evidence import Knowledge
    from mlncoref.mln.network import Network
    from mlncoref.mln.pracmln.export import export
    from mlncoref.models.store import Model, check_target, save_model
    from mlncoref.training import data, trainer

    formulas = load_formulas(given["formulas"])
    requests = data.requests(given["corpora"], given["paths"], given["weights"])
    name = "+".join(request.title for request in requests)
    folder = given["output"] or Path("models", name)
    check_target(folder)
    if given["engine"] == "pracmln" and any(template.real for template in formulas.templates):
        raise UsageError(
            "Stock pracmln cannot learn from real-valued evidence, such as the set context. "
            "Leave those formulas out, or use the compiled engine."
        )
    choices = {
        "parser": given["parser"],
        "knowledge": Knowledge.load(given["knowledge"]),
        "encoder": given["encoder"],
    }
    blank = Resolver(Model(name, Network(formulas, {})), **choices)
    parts = [data.load(r, given["annotation"], given["columns"], blank.parser) for r in requests]
    recipe = trainer.Recipe(
        formulas,
        blank.sources(),
        given["engine"],
        given["prior_stdev"] or trainer.PRIOR_STDEV,
        given["passes"],
        given["temperature"],
    )
    trained = trainer.train(
        [document for part in parts for document in part.train],
        recipe,
        [part.request.weight for part in parts for _ in part.train],
    )
    counts = map(len, trained.instances)
    model = Model(
        folder.resolve().name if given["output"] else name,
        trained.network,
        tuple(part.record(sum(next(counts) for _ in part.train)) for part in parts),
        blank.parser.label if given["annotation"] == "spacy" else "",
        given["annotation"],
        {
            "pipeline": blank.parser.name,
            "formulas": [Path(each).name for each in given["formulas"]],
            "engine": recipe.engine,
            "prior_stdev": recipe.prior_stdev,
            "passes": recipe.passes,
            "temperature": recipe.temperature,
            "calibration": trained.calibration,
            "knowledge": [Path(each).name for each in given["knowledge"]],
        },
    )
    save_model(model, folder)
    if given["export"]:
        export(model.network, [i for part in trained.instances for i in part], given["export"])
    own = [each for each in given["formulas"] if each not in SETS]
    _warn_of_idle(model.network.tables, load_formulas(own).templates if own else ())
    click.echo(
        f"Learned {model.network.size:,} weights from "
        f"{sum(map(len, trained.instances)):,} instances, and wrote {folder}."
    )
    _show_dev_scores(Resolver(model, **choices), parts)
    shown = f"./{folder}" if str(folder) in ("de", "de-fast") else str(folder)
    click.echo(f"\nSee the weights with: mlncoref weights {shlex.quote(shown)}")


def _warn_of_idle(tables: Any, templates: Any) -> None:
    if idle := [each.name for each in templates if not tables.get(each.name, True)]:
        warnings.warn(
            f"No weight was learned for {', '.join(idle)}, which fired too rarely. "
            "Check the constants against `mlncoref formulas --predicates`, or use more text.",
            MlncorefWarning,
            stacklevel=1,
        )


def _show_dev_scores(resolver: "Resolver", parts: "list[Part]") -> None:
    from mlncoref.eval.metrics.pronouns import summary

    for part in parts:
        if not part.dev:
            click.echo(f"\n{part.request.title} has no dev documents to score.")
            continue
        documents = progress.track(part.dev, "Scoring")
        results = [resolver.resolve_document(each, own_parse=True) for each in documents]
        click.echo(f"\n{part.request.title}, {len(part.dev):,} dev documents:")
        click.echo(summary(part.dev, results))
