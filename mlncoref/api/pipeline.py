"""spaCy's German pipelines, for users of the component."""

from typing import TYPE_CHECKING

from mlncoref.parsing import fetch

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(name: str = fetch.DEFAULT) -> "Language":
    """Like `spacy.load`, but a pipeline that is not installed is fetched, checked and cached."""
    return fetch.load_pipeline(name)
