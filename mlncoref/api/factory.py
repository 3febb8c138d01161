"""The entry point through which spaCy finds the component.

spaCy imports this module whenever any pipeline is created, so it imports nothing else of ours.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory(
    "mlncoref",
    default_config={
        "model": None,
        "parser": None,
        "engine": "compiled",
        "knowledge": [],
        "skip": [],
        "min_probability": 0.0,
        "encoder": None,
        "explain": False,
        "substitute": False,
        "span_cluster_prefix": "coref_clusters",
    },
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    parser: str | None,
    engine: str,
    knowledge: list[str],
    skip: list[str],
    min_probability: float,
    encoder: str | None,
    explain: bool,
    substitute: bool,
    span_cluster_prefix: str,
) -> Callable[[Doc], Doc]:
    """The component behind `nlp.add_pipe("mlncoref")`."""
    from mlncoref.api.annotations import Layout
    from mlncoref.api.component import Component

    arguments = {
        "model": model,
        "parser": parser,
        "engine": engine,
        "knowledge": knowledge,
        "skip": skip,
        "min_probability": min_probability,
        "encoder": encoder,
    }
    return Component(nlp.lang, Layout(name, span_cluster_prefix, substitute), arguments, explain)
