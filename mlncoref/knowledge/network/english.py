"""Parsing English, which only the network and the mining of preferences need."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from mlncoref.document import Document, Token
from mlncoref.errors import PipelineError
from mlncoref.parsing.convert import read_parse, tile
from mlncoref.parsing.fetch import load_pipeline
from mlncoref.parsing.parser import Parser

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINES = {"de": "de_core_news_md", "en": "en_core_web_md"}

# A paragraph, or as much of a long one as spaCy parses in little memory.
_PIECE = re.compile(r"\S(?:(?!\n\s*\n).){0,20000}(?:(?<=\S)\S{0,200})?", re.DOTALL)
_WORDS = 1000  # of a tokenised document are parsed at once


class EnglishParser(Parser):
    """Penn tags and spaCy's English labels."""

    @property
    def nlp(self) -> "Language":
        if self._nlp is None:
            nlp = load_pipeline(self.name, exclude=["senter"])
            if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
                raise PipelineError(
                    f"{self.name}: not an English pipeline with a tagger and a parser. "
                    f"Use one such as {PIPELINES['en']}."
                )
            self._nlp = nlp
        return self._nlp

    def parse_text(self, text: str, key: str = "") -> Document:
        tokens: list[Token] = []
        starts: list[int] = []
        for piece in _PIECE.finditer(text):
            shown = piece[0].encode("utf-8", "replace").decode()
            found = [token for token in self.nlp.tokenizer(shown) if not token.is_space]
            at = piece.start()
            words = [(t.text, at + t.idx, at + t.idx + len(t)) for t in found]
            if words:
                parsed, sentences = self._read(words, None, len(tokens))
                tokens += parsed
                starts += sentences
        return Document(key, text, tuple(tokens), tile(starts, len(tokens)))

    def annotate(self, document: Document) -> Document:
        opening = {sentence.start for sentence in document.sentences}
        tokens: list[Token] = []
        for sentence in document.sentences:
            if sentence.stop - len(tokens) >= _WORDS or sentence == document.sentences[-1]:
                part = range(len(tokens), sentence.stop)
                words = [(t.text, t.start, t.end) for t in document.tokens[part.start : part.stop]]
                tokens += self._read(words, [i in opening for i in part], part.start)[0]
        return replace(document, tokens=tuple(tokens), scheme="")

    def _read(
        self, words: list[tuple[str, int, int]], opens: list[bool] | None, offset: int
    ) -> tuple[list[Token], list[int]]:
        from spacy.tokens import Doc

        shown = [word[0] or "-" for word in words]
        starts: list[bool | int | None] | None = None if opens is None else list(opens)
        doc = self.nlp(Doc(self.nlp.vocab, shown, sent_starts=starts))
        tokens, sentences = read_parse(doc, words, offset)
        for i, token in enumerate(doc):
            if token.ent_type_ == "PERSON":
                tokens[i] = tokens[i]._replace(name_type="PER")
        return tokens, sentences


def parser_for(language: str, name: str | None = None) -> Parser:
    """The parser for "de" or "en"."""
    return (EnglishParser if language == "en" else Parser)(name or PIPELINES[language])
