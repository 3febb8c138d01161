"""`mlncoref formulas`."""

import click


@click.command()
@click.argument("name", metavar="[NAME|FILE]", required=False)
@click.option(
    "--predicates",
    metavar="[FILE.py]",
    is_flag=False,
    flag_value="",
    multiple=True,
    help="Alone: list the predicates and their values. With a file: take your own from it.",
)
@click.option("--words", metavar="NAME=FILE", multiple=True, help="A word list, as for train.")
def command(name: str | None, predicates: tuple[str, ...], words: tuple[str, ...]) -> None:
    """Print a formula set (tuggener, german, context, tuned, knowledge), or check and print a file.

    \b
    mlncoref formulas tuggener > mine.mln
    mlncoref formulas mine.mln --predicates mine.py
    mlncoref formulas --predicates
    """
    from mlncoref.formulas.files import DEFAULT, SETS, formula_text, load_formulas
    from mlncoref.formulas.own import known
    from mlncoref.formulas.reference import listing

    files = [each for each in predicates if each and each not in SETS]
    if len(files) < len(predicates) or (name is None and (files or words)):
        click.echo(listing(known.read(files, words)))
        return
    load_formulas([name or DEFAULT], files, words)
    click.echo(formula_text(name or DEFAULT), nl=False)
