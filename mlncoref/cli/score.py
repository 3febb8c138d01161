"""`mlncoref score`: a response file against a key file."""

from pathlib import Path

import click

from mlncoref.cli.declaring import PATH, repeated
from mlncoref.cli.reporting import chosen_style, refuse_overwriting, report_options, write
from mlncoref.dialects import Dialect
from mlncoref.document import KINDS, Kind
from mlncoref.eval.matching.alignment import Match, Settings, align


@click.command()
@click.argument("key", type=PATH)
@click.argument("response", type=PATH)
@click.option(
    "--against", type=PATH, metavar="RESPONSE", help="A second response, for a paired test."
)
@click.option(
    "--parser",
    metavar="PIPELINE",
    help="Tag and parse the key with a German spaCy pipeline, such as de_core_news_md. "
    "Without this, heads and tags that the key lacks are guessed from the word forms.",
)
@repeated(
    "--skip",
    "KIND",
    f"Leave a kind of mention out of both files: {', '.join(KINDS)}.",
    type=click.Choice(KINDS),
)
@report_options
def command(
    key: Path,
    response: Path,
    against: Path | None,
    parser: str | None,
    skip: tuple[Kind, ...],
    match: Match,
    singletons: bool,
    style: str | None,
    as_json: bool,
    dialect: Dialect | None,
    output: Path | None,
) -> None:
    """Score RESPONSE against KEY: MUC, B³, CEAF, BLANC, LEA, CoNLL, ARCS and success.

    \b
    mlncoref score gold.conll system.jsonl
    mlncoref score gold.conll system.conll --match exact --singletons --json
    mlncoref score gold.conllu new.conllu --against old.conllu

    Each may be a file, folder or archive in any corpus format that mlncoref reads. The defaults
    are the CorefUD scorer's; --match exact --singletons gives the CoNLL-2012 reference scorer's.
    """
    style = chosen_style(output, style, as_json)
    refuse_overwriting(output, [key, response, against])
    from mlncoref.corpora.formats.registry import read
    from mlncoref.eval.matching import pairing
    from mlncoref.eval.metrics import tally
    from mlncoref.eval.report import scores, signature
    from mlncoref.eval.report.results import Evaluation

    settings = Settings(match, singletons, frozenset(skip))
    wanted, more = list(read(key)), {}
    if parser:
        from mlncoref.parsing.cache import annotated
        from mlncoref.parsing.parser import Parser

        pipeline = Parser(parser)
        wanted, more = annotated(wanted, pipeline), {"parser": pipeline.label}

    def tallies(path: Path) -> list[tally.Tally]:
        given = pairing.line_up(wanted, list(read(path, wordless=True)), key, path)
        return [tally.count(align(*pair, settings)) for pair in zip(wanted, given, strict=True)]

    counted = tallies(response)
    corefud = all("conllu" in document.source for document in wanted)
    fields = signature.fields(wanted, settings, **more, blanc="corefud" if corefud else "conll")
    figures = scores.everything(counted, corefud=corefud)
    figures |= {"signature": signature.line(fields), "settings": fields}
    tables = [scores.metric_table(figures), scores.pronoun_table(figures["pronouns"])]
    tables += scores.breakdown_tables(figures)
    if against:
        figures["difference"] = scores.differences(counted, tallies(against))
        tables.append(scores.difference_table(figures["difference"], str(response), str(against)))
    found = Evaluation(figures, [each for each in tables if each.rows])
    write(found.written(style, dialect), output)
