"""A German BERT, tuned to score a word's antecedents. Running it needs no PyTorch."""

from typing import TYPE_CHECKING

from mlncoref.errors import UsageError

if TYPE_CHECKING:
    from mlncoref.models.store import Model
    from mlncoref.tuning.reading import Tuned


def source(model: "Model", encoder: str | None) -> "Tuned":
    """The model's tuned encoder. `encoder` is a folder with a copy of the Hub's files."""
    from mlncoref.tuning.adapter import Adapter
    from mlncoref.tuning.reading import Tuned

    if model.adapter is None:
        raise UsageError(
            f"The formulas of the set tuned need a tuned encoder, and {model.name} has none. "
            "Train with --from de, or make one with `mlncoref tune`."
        )
    return Tuned(Adapter(model.adapter), encoder)
