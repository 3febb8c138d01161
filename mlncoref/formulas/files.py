"""Formula files: the sets that come with the package, and the user's own."""

from collections.abc import Sequence
from pathlib import Path

from mlncoref.errors import FormulaError
from mlncoref.formulas.instances import families_of
from mlncoref.formulas.own import known
from mlncoref.inputs.decoding import decode
from mlncoref.mln.language.templates import FormulaSet, parse_formulas

FOLDER = Path(__file__).with_name("sets")
SETS = ("tuggener", "german", "context", "tuned", "knowledge")
DEFAULT = "german"
_LARGEST = 5_000_000  # bytes


def formula_text(name_or_path: str) -> str:
    """A set by its name, or a file. A set can be a folder of parts."""
    if name_or_path in SETS and (parts := sorted(FOLDER.glob(f"{name_or_path}/*.mln"))):
        return "\n".join(part.read_text("utf-8") for part in parts)
    path = FOLDER / f"{name_or_path}.mln" if name_or_path in SETS else Path(name_or_path)
    try:
        with path.open("rb") as stream:
            data = stream.read(_LARGEST + 1)
    except OSError as error:
        raise FormulaError(
            f"{path}: cannot be read ({error.strerror}). "
            f"Name a formula file, or one of the sets {', '.join(SETS)}."
        ) from error
    if len(data) > _LARGEST:
        raise FormulaError(f"{path}: over {_LARGEST:,} bytes. Name a file of formula templates.")
    return decode(data, str(path)).text


def load_formulas(
    names_or_paths: Sequence[str],
    predicates: known.Code | None = (),
    words: known.Lists | None = (),
) -> FormulaSet:
    """Several sets or files as one set, which carries the own predicates that it names."""
    sources = [(name, formula_text(name)) for name in dict.fromkeys(names_or_paths)]
    formulas = parse_formulas(sources, known.read(predicates, words), shipped=SETS)
    for template in formulas.templates:
        families = families_of(template.predicates)
        if not families or (template.joint and "pronoun" not in families):
            raise FormulaError(
                f"{', '.join(names_or_paths)}: the formula {template.name} can never fire, since "
                "its predicates are about different kinds of mention, or it ties others than "
                "pronouns. See `mlncoref formulas --predicates`."
            )
    return formulas
