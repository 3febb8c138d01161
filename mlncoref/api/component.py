"""The resolver as a component of a spaCy pipeline."""

import io
import json
import tempfile
import zipfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from spacy.tokens import Doc, Token

import mlncoref
from mlncoref.api.annotations import Layout
from mlncoref.document import Document
from mlncoref.errors import InputError, ModelError, PipelineError, UsageError
from mlncoref.files import atomic_folder, write_text
from mlncoref.parsing.convert import from_spacy
from mlncoref.results import Result

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver
    from mlncoref.formulas.own.known import Code

FORMAT = 1
MANIFEST, MODEL, KNOWLEDGE = "component.json", "model", "knowledge"
STATED = ("cast", "pins")
_RESTORE = "Copy the pipeline again, or save it anew."


class Component:
    """Writes coreference chains to `doc.spans`. `arguments` are those of `mlncoref.load`."""

    def __init__(
        self, language: str | None, layout: Layout, arguments: dict[str, Any], explain: bool
    ) -> None:
        if language != "de" and arguments["parser"] is None:
            raise PipelineError(
                f"mlncoref resolves German, and this pipeline's language is {language!r}. "
                "Add it to a pipeline such as de_core_news_md."
            )
        self.name = layout.name
        self._layout, self._arguments, self._explain = layout, arguments, explain
        layout.register()
        self._resolver: Resolver | None = None
        self._stated: dict[str, tuple[str, bytes]] = {}  # the cast's and the pins' name and content
        self._packed: bytes | None = None  # a saved component that waits for its predicates
        # `spacy.load` comes here with a config from elsewhere, and calls `from_disk` next. So its
        # predicates must not run yet, and its paths need not exist. Without `from_disk`, the first
        # use meets the same error.
        if not arguments["predicates"]:
            with suppress(ModelError, InputError):
                self._load({})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._layout.register()

    def _load(self, stored: dict[str, Any]) -> None:
        arguments = self._arguments | stored
        self._resolver = mlncoref.load(**arguments)
        files = {setting: Path(arguments[setting]) for setting in STATED if arguments[setting]}
        self._stated = {setting: (file.name, file.read_bytes()) for setting, file in files.items()}

    @property
    def _loaded(self) -> "Resolver":
        if self._packed:
            raise ModelError(
                "The pipeline's model has own predicates, and a saved pipeline never runs code. "
                f'Name their file: nlp.get_pipe("{self.name}").use_predicates("predicates.py").'
            )
        if self._resolver is None:
            self._load({})
        return cast("Resolver", self._resolver)

    def use_predicates(self, predicates: "Code") -> None:
        """Let a loaded pipeline run the files or functions that its model was trained with."""
        if self._packed is None:
            raise UsageError(
                "Only a loaded pipeline whose model has own predicates waits for them. "
                "In add_pipe, give the setting predicates."
            )
        with _unpacked(self._packed) as folder:
            self._load(_stored(folder) | {"predicates": predicates})
        self._packed = None

    def __call__(self, doc: Doc) -> Doc:
        self._layout.write(doc, self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> Result:
        """Resolve the document without changing it."""
        from mlncoref.formulas.own.columns import named

        resolver, parses = self._loaded, self._arguments["parser"] is not None
        names = list(filter(Token.has_extension, named(resolver.model.network.formulas)))
        if parses and not names:
            return resolver.resolve(doc.text, explain=self._explain)
        document = resolver.parser.parse_text(doc.text, "") if parses else from_spacy(doc)
        columns = {name: _column(doc, name, document) for name in names}
        document = replace(document, columns=columns)
        return resolver.resolve_document(document, explain=self._explain, own_parse=True)

    def realign(self, doc: Doc) -> Doc:
        """Put the span groups back on their words after tokens were merged or split."""
        self._layout.realign(doc)
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the model, knowledge, cast and pins, so that the pipeline needs no other path."""
        from mlncoref.formulas.own import known
        from mlncoref.knowledge.triplets.readers import write_triplets
        from mlncoref.models.store import save_model

        model, knowledge = self._loaded.model, self._loaded.knowledge
        with atomic_folder(Path(path)) as folder:
            save_model(model, folder / MODEL)
            names = []
            if len(knowledge.store):
                names.append(f"{KNOWLEDGE}.tsv")
                write_triplets(folder / names[-1], knowledge.store)
            if knowledge.network:
                names.append(KNOWLEDGE)
                knowledge.network.save(folder / names[-1])
            record: dict[str, Any] = {"format": FORMAT, KNOWLEDGE: names}
            for setting, (name, content) in self._stated.items():
                (folder / setting).mkdir()
                (folder / setting / name).write_bytes(content)
                record[setting] = name
            if "predicates" in known.record(model.network.formulas):
                record["predicates"] = True
            write_text(folder / MANIFEST, json.dumps(record) + "\n")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take the files from the folder and the rest from the config, but for its predicates."""
        self._arguments = self._arguments | {"predicates": []}
        stored = _stored(Path(path))
        self._resolver = None
        self._packed = _pack(Path(path)) if stored.pop("predicates") else None
        if self._packed is None:
            self._load(stored)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The folder of `to_disk` as a zip archive."""
        with tempfile.TemporaryDirectory() as scratch:
            self.to_disk(folder := Path(scratch, "component"))
            return _pack(folder)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """The reverse of `to_bytes`."""
        with _unpacked(data) as folder:
            return self.from_disk(folder)


def _column(doc: Doc, name: str, document: Document) -> tuple[str, ...]:
    """A token extension's value at each of our tokens."""
    starts = [token.idx for token in doc]
    values = (doc[bisect_right(starts, t.start) - 1]._.get(name) for t in document.tokens)
    return tuple("" if value is None else str(value) for value in values)


def _pack(folder: Path) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for file in filter(Path.is_file, sorted(folder.rglob("*"))):
            undated = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            archive.writestr(undated, file.read_bytes())
    return packed.getvalue()


@contextmanager
def _unpacked(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                archive.extractall(scratch)
        except zipfile.BadZipFile as error:
            raise ModelError(f"These bytes hold no mlncoref component. {_RESTORE}") from error
        yield Path(scratch)


def _stored(folder: Path) -> dict[str, Any]:
    """The arguments that a saved component has files for, and whether it wants predicates."""
    manifest = folder / MANIFEST
    try:
        record = json.loads(manifest.read_bytes())
        if record["format"] > FORMAT:
            raise ModelError(
                f"{manifest}: the component is in format {record['format']}, and this release "
                f"reads up to {FORMAT}. Upgrade mlncoref."
            )
        return {
            MODEL: folder / MODEL,
            KNOWLEDGE: [folder / Path(name).name for name in record[KNOWLEDGE]],
            **{key: folder / key / Path(record[key]).name for key in STATED if key in record},
            "predicates": "predicates" in record,
        }
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{manifest}: missing or damaged. {_RESTORE}") from error
