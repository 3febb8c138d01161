"""The resolver as a component of a spaCy pipeline."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.tokens import Doc

import mlncoref
from mlncoref.api.annotations import Layout
from mlncoref.errors import InputError, ModelError, PipelineError
from mlncoref.files import atomic_folder, write_text
from mlncoref.parsing.convert import from_spacy
from mlncoref.results import Result

if TYPE_CHECKING:
    from mlncoref.api.resolver import Resolver

FORMAT = 1
MANIFEST, MODEL, KNOWLEDGE = "component.json", "model", "knowledge"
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
        self._resolver: Resolver | None
        try:
            self._resolver = mlncoref.load(**arguments)
        except (ModelError, InputError):
            # `spacy.load` comes here with the paths of the machine that saved the pipeline, and
            # calls `from_disk` next. If nothing does, the first use meets the same error.
            self._resolver = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._layout.register()

    @property
    def _loaded(self) -> "Resolver":
        if self._resolver is None:
            self._resolver = mlncoref.load(**self._arguments)
        return self._resolver

    def __call__(self, doc: Doc) -> Doc:
        self._layout.write(doc, self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> Result:
        """Resolve the document without changing it."""
        if self._arguments["parser"] is not None:
            return self._loaded.resolve(doc.text, explain=self._explain)
        return self._loaded.resolve_document(from_spacy(doc), explain=self._explain, own_parse=True)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the model and the knowledge, so that the saved pipeline needs neither's path."""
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
            write_text(folder / MANIFEST, json.dumps({"format": FORMAT, KNOWLEDGE: names}) + "\n")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take the model and the knowledge from the folder, and the rest from the config."""
        folder = Path(path)
        knowledge = [folder / name for name in _knowledge_names(folder / MANIFEST)]
        stored: dict[str, Any] = {"model": folder / MODEL, "knowledge": knowledge}
        self._resolver = mlncoref.load(**self._arguments | stored)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The folder of `to_disk` as a zip archive."""
        packed = io.BytesIO()
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(packed, "w") as archive:
            folder = Path(scratch, "component")
            self.to_disk(folder)
            for file in filter(Path.is_file, sorted(folder.rglob("*"))):
                undated = zipfile.ZipInfo(file.relative_to(folder).as_posix())
                archive.writestr(undated, file.read_bytes())
        return packed.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """The reverse of `to_bytes`."""
        with tempfile.TemporaryDirectory() as scratch:
            try:
                with zipfile.ZipFile(io.BytesIO(data)) as archive:
                    archive.extractall(scratch)
            except zipfile.BadZipFile as error:
                raise ModelError(f"These bytes hold no mlncoref component. {_RESTORE}") from error
            return self.from_disk(scratch)


def _knowledge_names(manifest: Path) -> list[str]:
    try:
        record = json.loads(manifest.read_bytes())
        if record["format"] > FORMAT:
            raise ModelError(
                f"{manifest}: the component is in format {record['format']}, and this release "
                f"reads up to {FORMAT}. Upgrade mlncoref."
            )
        return [Path(name).name for name in record[KNOWLEDGE]]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{manifest}: missing or damaged. {_RESTORE}") from error
