"""The readers on the public corpora and samples, against counts made without them."""

import json
from functools import cache

import pytest
from support import shared

from mlncoref.corpora.formats import registry as formats
from mlncoref.corpora.named import load_splits, locate

FOLDERS = {
    "droc": "de-droc",
    "gerdracor": "de-gerdracor-coref",
    "pcc": "de-pcc",
    "parcorfull": "de-parcorfull",
    "gum": "en-gum",
    "litbank": "en-litbank",
    "craft": "en-craft",
}


@cache
def parts(name):
    return load_splits(name, shared(f"corpora/{FOLDERS[name]}"))


@pytest.fixture(scope="module", autouse=True)
def forget_the_corpora():
    yield
    parts.cache_clear()


@pytest.mark.parametrize("name", FOLDERS)
def test_each_is_found_in_the_data_folder(name, monkeypatch):
    monkeypatch.setenv("MLNCOREF_DATA", str(shared("corpora")))
    assert locate(name).name == FOLDERS[name]


@pytest.mark.parametrize(
    ("name", "differing"), [("droc", 0), ("gerdracor", 0), ("pcc", 1), ("parcorfull", 1)]
)
def test_splits_tokens_and_chains_are_the_yardsticks(name, differing):
    splits = json.loads(shared("yardstick/splits.json").read_text("utf-8"))[name]
    for split, keys in splits.items():
        assert sorted(document.key for document in parts(name)[split]) == sorted(keys)
    ours = {document.key: document for document in parts(name)["dev"]}
    missed = 0
    for line in shared(f"yardstick/gold/{name}.jsonl").read_bytes().splitlines():
        gold = json.loads(line)
        document = ours[gold["doc_key"]]
        assert [t.text for t in document.tokens] == [w for s in gold["sentences"] for w in s]
        found = {frozenset((s.start, s.end - 1) for s in chain) for chain in document.chains}
        missed += sum(frozenset(map(tuple, chain)) not in found for chain in gold["clusters"])
    assert missed == differing


def test_droc_sentences_end_with_their_punctuation():
    ends = [words[-1] for document in parts("droc")["dev"] for words in document.words]
    assert sum(not word.isalpha() for word in ends) > 0.9 * len(ends)


@pytest.mark.parametrize(
    ("name", "sizes", "tokens"),
    [
        ("gum", (194, 22, 22), 235_313),
        ("litbank", (70, 10, 20), 210_532),
        ("craft", (15, 3, 7), 202_972),
    ],
)
def test_the_english_corpora(name, sizes, tokens):
    found = load_splits(name, shared(f"corpora/{FOLDERS[name]}"))
    assert tuple(len(found[split]) for split in ("train", "dev", "test")) == sizes
    assert sum(len(document.tokens) for document in found["all"]) == tokens
    assert all(document.chains for document in found["all"])


def test_the_tuebadz_excerpt():
    documents = list(formats.read(shared("formats/samples/exportxml-v2")))
    notes = ("nodes", "names", "expletive", "inherent_reflexive", "split_antecedent")
    found = {
        d.key: (
            len(d.sentences),
            len(d.tokens),
            len(d.chains),
            sum(map(len, d.chains)),
            *(d.source["notes"].get(name, 0) for name in notes),
        )
        for d in documents
    }
    assert found == {
        "T990507.2": (35, 675, 16, 87, 837, 44, 5, 0, 0),
        "T990507.13": (32, 553, 13, 30, 703, 13, 2, 0, 0),
        "T990507.28": (35, 552, 15, 60, 684, 58, 1, 3, 1),
    }


@pytest.mark.filterwarnings("ignore:.*the gold columns have no")
@pytest.mark.parametrize("format_name", ["conll", "conllu", "jsonl", "webanno"])
@pytest.mark.parametrize("folder", ["exportxml-v2", "conll2010", "conll2012", "webanno-tsv3"])
def test_the_samples_convert(folder, format_name):
    for document in formats.read(shared(f"formats/samples/{folder}")):
        [found] = formats.read_bytes(formats.write(document, format_name).encode(), "x")
        assert found.words == document.words
        assert [[s[:2] for s in c] for c in found.chains or ()] == [
            [s[:2] for s in c] for c in document.chains or ()
        ]
