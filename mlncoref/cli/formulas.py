"""`mlncoref formulas`."""

import click

_ARGUMENTS = {"pronoun": "?p", "candidate": "?c", "pair": "?p, ?c"}
_TITLES = {
    "pronoun": "Third-person pronouns",
    "noun": "Names and noun phrases",
    "speaker": "Speakers and addressees",
    "reflexive": "Reflexives",
}


@click.command()
@click.argument("name", metavar="[NAME|FILE]", default="german")
@click.option("--predicates", is_flag=True, help="List the predicates that formulas can name.")
def command(name: str, predicates: bool) -> None:
    """Print a formula set (tuggener, german, context, knowledge), or check and print a file.

    \b
    mlncoref formulas tuggener > mine.mln
    mlncoref formulas --predicates
    """
    from mlncoref.formulas import PREDICATES
    from mlncoref.formulas.files import formula_text, load_formulas
    from mlncoref.formulas.instances import families_of
    from mlncoref.formulas.registry import NO_ANTECEDENT

    if not predicates:
        load_formulas([name])
        click.echo(formula_text(name), nl=False)
        return
    blocks = []
    for family, title in _TITLES.items():
        lines = [title]
        for each in PREDICATES.values():
            if each.name == NO_ANTECEDENT or family in families_of([each.name]):
                last = {"flag": "", "value": ", value", "real": ", dimension"}[each.type]
                lines += [f"  {each.name}({_ARGUMENTS[each.about]}{last})", f"      {each.doc}"]
        blocks.append("\n".join(lines))
    click.echo("\n\n".join(blocks))
