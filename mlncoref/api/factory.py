"""The entry point through which spaCy finds the component.

spaCy imports this module whenever any pipeline is created, so it imports nothing else of ours.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("mlncoref")
def make_component(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """The component behind `nlp.add_pipe("mlncoref")`."""
    from mlncoref.api.component import Component

    return Component(name)
