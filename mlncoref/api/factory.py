"""The entry point through which spaCy finds the component.

spaCy imports this module whenever any pipeline is created, so it imports nothing else of ours.
"""

from collections.abc import Callable
from typing import Literal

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
        "singletons": False,
        "cast": None,
        "pins": None,
        "predicates": [],
        "explain": False,
        "substitute": False,
        "threshold": None,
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
    singletons: bool,
    cast: str | None,
    pins: str | None,
    predicates: str | list[str],
    explain: bool,
    substitute: bool | Literal["safe"],
    threshold: float | None,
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
        "singletons": singletons,
        "cast": cast,
        "pins": pins,
        "predicates": predicates,
    }
    layout = Layout(name, span_cluster_prefix, substitute, threshold)
    return Component(nlp.lang, layout, arguments, explain)
