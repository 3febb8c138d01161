"""A model, a parser and the engine's settings, ready to resolve."""

import hashlib
import importlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlncoref.api.stream import Stream
from mlncoref.api.threads import SharedParser, one_at_a_time
from mlncoref.context.encoder import Encoder
from mlncoref.context.windows import Reading
from mlncoref.document import KINDS, Document, Kind
from mlncoref.errors import UsageError, warn
from mlncoref.formulas.instances import Sources, settings_for, sources_of
from mlncoref.formulas.own.known import Code
from mlncoref.formulas.registry import Source, evidence_of
from mlncoref.formulas.scorer import Inference, MlnScorer
from mlncoref.incremental import joining, outcome
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.stated.files import Stated, read_stated
from mlncoref.knowledge.evidence import Knowledge
from mlncoref.models.store import Model, default_model, load_model
from mlncoref.parsing import breaks, fetch
from mlncoref.parsing.treebank import to_tiger
from mlncoref.results import Result

PathLike = str | os.PathLike[str]
ENGINES = ("compiled", "pracmln")


def load(
    model: PathLike | None = None,
    *,
    parser: PathLike | None = None,
    engine: str = "compiled",
    knowledge: PathLike | Iterable[PathLike] = (),
    skip: Iterable[Kind] = (),
    min_probability: float = 0.0,
    encoder: PathLike | None = None,
    singletons: bool = False,
    cast: PathLike | None = None,
    pins: PathLike | None = None,
    predicates: Code = (),
) -> "Resolver":
    """A resolver. The parser and the encoder are fetched and loaded when first needed.

    model: "de" (the default), "de-fast", or a folder that `mlncoref train` wrote.
    parser: a German spaCy pipeline, by name or folder. By default, the model's own.
    engine: "compiled", or "pracmln" for stock pracmln's inference.
    knowledge: files of triplets, and at most one folder of a knowledge-aware network.
    skip: kinds of mention to leave unresolved, such as "es" or "noun".
    min_probability: no link is made that is less likely than this.
    encoder: a folder with a copy of the model's encoder, for use offline.
    singletons: an entity with one mention is a chain too.
    cast: a file with one entity a line: its name, then its aliases.
    pins: a table of mentions that are the same entity, or different ones.
    predicates: the Python files, or functions, of the own predicates that the model learned with.
    """
    stated = read_stated(Path(cast) if cast else None, Path(pins) if pins else None)
    paths = [knowledge] if isinstance(knowledge, str | os.PathLike) else knowledge
    return Resolver(
        load_model(default_model() if model is None else model, predicates),
        parser=parser,
        engine=engine,
        knowledge=Knowledge.load([os.fspath(path) for path in paths]),
        skip=skip,
        min_probability=min_probability,
        encoder=encoder,
        singletons=singletons,
        stated=stated if cast or pins else None,
    )


class Resolver:
    """Resolves texts. Get one from `mlncoref.load`. Threads can share it, and it can be pickled."""

    def __init__(
        self,
        model: Model,
        *,
        parser: PathLike | None = None,
        engine: str = "compiled",
        knowledge: Knowledge | None = None,
        skip: Iterable[Kind] = (),
        min_probability: float = 0.0,
        encoder: PathLike | None = None,
        singletons: bool = False,
        stated: Stated | None = None,
    ) -> None:
        skipped: frozenset[Any] = frozenset([skip] if isinstance(skip, str) else skip)
        if unknown := sorted(map(repr, skipped - set(KINDS))):
            raise UsageError(f"There is no kind {unknown[0]}. Choose from {', '.join(KINDS)}.")
        if engine not in ENGINES:
            raise UsageError(f"There is no engine {engine!r}. Choose {' or '.join(ENGINES)}.")
        if not 0 <= min_probability <= 1:
            raise UsageError(f"min_probability is {min_probability}. Give a number from 0 to 1.")
        self.model = model
        self.knowledge = knowledge or Knowledge()
        self.parser = SharedParser(os.fspath(parser) if parser else model.settings.get("pipeline"))
        self._engine = engine
        self._settings = Settings(
            skipped, min_probability, singletons=singletons, stated=stated, model=model.name
        )
        self._exclusive = engine == "pracmln" or bool(self.knowledge)
        self._stock: Inference | None = None
        self._encoder: Encoder | None = None
        self._tuned: Any = None
        for predicate in model.network.formulas.declared.values():
            if predicate.definition:
                evidence_of(predicate)  # an own one that is missing is reported now
        needed = sources_of(model.network.formulas.predicates)
        folder = os.fspath(encoder) if encoder else None
        if "context" in needed:
            self._encoder = Encoder(folder)
        if "tuned" in needed:
            self._tuned = importlib.import_module("mlncoref.tuning").source(model, folder)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_stock": None}

    def __repr__(self) -> str:
        return f"<mlncoref.Resolver {self.model.name} ({self.model.digest})>"

    def resolve(self, text: str, *, doc_key: str = "", explain: bool = False) -> Result:
        """Resolve one text. With `explain`, decisions keep all candidates and their reasons."""
        if not isinstance(text, str):
            raise UsageError(
                f"resolve takes a str, not {type(text).__name__}. For several, use resolve_many."
            )
        self._warn_of_annotation("spacy")
        return self._resolve(self.parser.parse_text(text, doc_key), explain)

    def resolve_many(self, texts: Iterable[str], *, explain: bool = False) -> Iterator[Result]:
        """Resolve each text when it is asked for. The keys are "0", "1" and so on."""
        if isinstance(texts, str):
            raise UsageError("resolve_many takes several texts. For one, use resolve.")
        return (self.resolve(t, doc_key=str(n), explain=explain) for n, t in enumerate(texts))

    def stream(self, *, doc_key: str = "", explain: bool = False) -> Stream:
        """Resolve one text that arrives paragraph by paragraph."""
        self._warn_of_annotation("spacy")
        if (stated := self._settings.stated) and stated.pins_of(doc_key):
            raise UsageError(
                f"A stream cannot keep the pins of {stated.pins_file}, as its decisions are final "
                "before their mentions have come. Use resolve, or load without pins."
            )
        with one_at_a_time(self._exclusive):
            return Stream(self.parser, *self.system(explain), doc_key, self._exclusive)

    def prepare(self) -> None:
        """Fetch and load the parser and the encoder now, not at the first text."""
        _ = self.parser.nlp
        if self._encoder:
            self._encoder.load()
        if self._tuned:
            self._tuned.load()

    # What follows serves the commands and the spaCy component. It is not public.

    def resolve_document(
        self, document: Document, *, explain: bool = False, own_parse: bool = False
    ) -> Result:
        """Resolve a tokenised document, on the parse that it has or else on spaCy's."""
        if own_parse:
            return self._resolve(to_tiger(document), explain)
        self._warn_of_annotation("spacy")
        result = self._resolve(self.parser.annotate(breaks.mended(document)), explain)
        return replace(result, document=breaks.restored(result.document, document))

    def warn_of_unused_pins(self, doc_keys: Iterable[str]) -> None:
        if stated := self._settings.stated:
            stated.warn_of_unused_pins(doc_keys)

    @property
    def fingerprint(self) -> str:
        """Changes with anything that can change a result."""
        settings = self._settings
        parts = (
            self.model.digest,
            fetch.fingerprint(self.parser.name),
            self._engine,
            self.knowledge.fingerprint,
        )
        choices = (
            sorted(settings.skip),
            settings.min_probability,
            *["singletons"] * settings.singletons,
            *filter(None, [settings.stated]),
        )
        return hashlib.sha256(repr((parts, choices)).encode()).hexdigest()[:16]

    def system(self, explain: bool = False) -> tuple[MlnScorer, Settings]:
        """A scorer and settings for one text at a time. The two share its encoding."""
        sources = self.sources()
        scorer = self.scorer(explain, sources)
        settings = replace(
            self._settings, explain=explain, beam=joining.EVIDENCE in scorer.predicates
        )
        return scorer, settings_for(scorer.predicates, sources, settings)

    def settings(self, explain: bool = False) -> Settings:
        return self.system(explain)[1]

    def sources(self) -> dict[Source, Any]:
        """What predicates need beside the question, for one text at a time."""
        sources: dict[Source, Any] = {"knowledge": self.knowledge} if self.knowledge else {}
        if self._encoder:
            sources["context"] = Reading(self._encoder)
        if self._tuned:
            sources["tuned"] = self._tuned.reading()
        return sources

    def scorer(self, explain: bool = False, sources: Sources | None = None) -> MlnScorer:
        network = self.model.network
        if self._engine == "pracmln" and self._stock is None:
            from mlncoref.mln.pracmln.stock import StockNetwork

            self._stock = StockNetwork(network)
        sources = self.sources() if sources is None else sources
        return MlnScorer(network, sources, inference=self._stock, explain=explain)

    def _resolve(self, document: Document, explain: bool) -> Result:
        with one_at_a_time(self._exclusive):
            return outcome.resolve(document, *self.system(explain))

    def _warn_of_annotation(self, given: str) -> None:
        if self.model.annotation != given:
            warn(
                f"The model {self.model.name} learned from a treebank's own annotation and now "
                "meets spaCy's, which is less exact. For raw text, train with --annotation spacy.",
                stacklevel=3,
            )
