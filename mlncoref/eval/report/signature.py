"""The settings behind a score, in one line that can be quoted beside it, as in sacreBLEU."""

from collections.abc import Mapping, Sequence

from mlncoref.document import Coverage, Document
from mlncoref.eval.matching.alignment import Settings, gives_heads
from mlncoref.eval.metrics import resampling
from mlncoref.mentions import heads
from mlncoref.version import __version__


def _head_source(document: Document) -> str:
    if gives_heads(document):
        return "given"
    return "parse" if heads.is_parsed(document) else "guessed"


def fields(key: Sequence[Document], settings: Settings, **more: str) -> dict[str, str]:
    """The given fields first, then those of the scoring, and the version last."""
    annotated = [document for document in key if document.chains] or key
    tagged = (any(token.tag for token in document.tokens) for document in annotated)
    restricted = any(d.coverage != Coverage() or d.unlabelled for d in key)
    return {
        **more,
        "docs": str(len(key)),
        "match": settings.match,
        "singletons": "yes" if settings.singletons else "no",
        "heads": "+".join(sorted(set(map(_head_source, annotated)))),
        "tags": "+".join(sorted({"given" if has else "guessed" for has in tagged})),
        "scope": "annotated" if restricted else "all",
        **({"skip": "+".join(sorted(settings.skip))} if settings.skip else {}),
        "samples": str(resampling.SAMPLES),
        "seed": str(resampling.SEED),
        "version": __version__,
    }


def line(settings: Mapping[str, str]) -> str:
    return "|".join(f"{name}:{value.replace('|', '/')}" for name, value in settings.items())
