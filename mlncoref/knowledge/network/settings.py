"""What a network is built and trained with."""

import importlib.util
from dataclasses import dataclass

from mlncoref.errors import PipelineError

NO_ENCODER = "none"
ENCODERS = {"en": "sentence-transformers/all-MiniLM-L6-v2", "de": "deepset/gbert-base"}


@dataclass(frozen=True, slots=True)
class Settings:
    """The sizes are below the paper's, so that a run takes minutes on one core."""

    language: str = "en"
    parser: str = ""  # also gives the static vectors; empty for the language's default
    encoder: str = NO_ENCODER
    gold_mentions: bool = False
    max_width: int = 4  # of a span, as in the authors' code
    knowledge: bool = True
    attention: bool = True
    without: tuple[str, ...] = ()  # sources that are left out
    triplets: int = 10  # at most, for one span
    lstm: int = 64
    hidden: int = 96
    epochs: int = 8
    seed: int = 0


def require_extra() -> None:
    """Stop before any work is done if the optional packages are missing."""
    for name in ("torch", "transformers"):
        if importlib.util.find_spec(name) is None:
            raise PipelineError(
                f"The knowledge network needs the package {name}. "
                "Install it with `pip install 'mlncoref[network]'`."
            )
