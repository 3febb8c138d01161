import json
import os

import pytest
from hypothesis import settings

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(name, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow examples of the docs go first, or one worker is left alone with them at the end."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")


@pytest.fixture(scope="module")
def stored_parse(request):
    """Parses by spaCy, kept in parses/MODULE.jsonl beside the test: no new pipeline changes them.

    With MLNCOREF_STORE_PARSES=1, a text that is not in the file is parsed and added.
    """
    from mlncoref.document import Document, Token
    from mlncoref.parsing.convert import tile
    from mlncoref.parsing.parser import Parser

    path = request.path.parent / "parses" / f"{request.path.stem.removeprefix('test_')}.jsonl"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    rows, parser = {row["text"]: row for row in map(json.loads, lines)}, Parser()

    def parse(text):
        if text not in rows and os.environ.get("MLNCOREF_STORE_PARSES"):
            parsed = parser.parse_text(text)
            rows[text] = {
                "text": text,
                "sentences": [sentence.start for sentence in parsed.sentences],
                "paragraphs": parsed.paragraphs,
                "tokens": parsed.tokens,
            }
            path.parent.mkdir(exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                print(json.dumps(rows[text], ensure_ascii=False, separators=(",", ":")), file=file)
        row = rows[text]
        tokens = tuple(Token(*token) for token in row["tokens"])
        sentences = tile(row["sentences"], len(tokens))
        return Document("test", text, tokens, sentences, tuple(row["paragraphs"]), "tiger")

    return parse


@pytest.fixture(scope="session")
def fast():
    import mlncoref

    return mlncoref.load("de-fast")
