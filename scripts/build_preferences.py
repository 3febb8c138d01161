"""Count the selectional preferences that ship, in mlncoref/knowledge/preferences/data.

    python scripts/build_preferences.py ELTEC_FOLDER

It parses the first 16,000 words of each novel, which takes about six minutes.
"""

import gzip
import sys
from pathlib import Path

from lxml import etree

from mlncoref.knowledge.preferences.plausibility import SHIPPED, Preferences
from mlncoref.parsing.convert import from_spacy
from mlncoref.parsing.fetch import load_pipeline

WORDS = 16_000


def opening(path):
    count = 0
    with gzip.open(path) as stream:
        for paragraph in etree.parse(stream).iterfind(".//{*}body//{*}p"):
            if words := "".join(paragraph.itertext()).split():
                yield " ".join(words)
                count += len(words)
            if count >= WORDS:
                return


def main(folder):
    nlp = load_pipeline("de_core_news_md", exclude=["ner"])
    novels = sorted(folder.rglob("*.xml.gz"))
    if not novels:
        sys.exit(f"{folder}: holds no *.xml.gz")
    docs = (doc for novel in novels for doc in nlp.pipe(opening(novel), batch_size=32))
    Preferences.count(map(from_spacy, docs)).save(SHIPPED)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
