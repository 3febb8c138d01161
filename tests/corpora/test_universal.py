"""The CoNLL-U that is written is valid Universal Dependencies."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest
from support import ROOT, extra

from mlncoref.corpora.formats import registry as formats
from mlncoref.document import Document

DATA = ROOT / "tests" / "corpora" / "data"


def parsed(rows):
    cells = [row.split("/") for row in rows.split()]
    document = Document.from_words("x", [[row[0] for row in cells]])
    tokens = tuple(
        token._replace(lemma=form.replace("ist", "sein"), tag=tag, head=int(head) - 1, dep=dep)
        for token, (form, tag, head, dep) in zip(document.tokens, cells, strict=True)
    )
    return replace(document, tokens=tokens)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            "Er/PPER/2/sb hat/VAFIN/2/root auf/APPR/6/mo der/ART/3/nk Bank/NN/3/nk "
            "gelegen/VVPP/2/oc",
            "6:nsubj 6:aux 5:case 5:det 6:obl 0:root",
        ),
        (
            "Eva/NE/2/pnc Roth/NE/3/sb ist/VAFIN/3/root alt/ADJD/3/pd und/KON/4/cd klug/ADJD/5/cj",
            "4:nsubj 1:flat 4:cop 0:root 6:cc 4:conj",
        ),
        (
            "Sie/PPER/2/subj wohnt/VVFIN/2/root in/APPR/2/pp Ulm/NE/3/pn ./$./5/root",
            "2:nsubj 0:root 4:case 2:obl 2:punct",
        ),
        ("Ja//0/ nein//0/", "0:root 1:dep"),
    ],
    ids=["tiger", "copula", "tueba", "unparsed"],
)
def test_content_words_become_heads_and_the_parse_comes_back(given, expected):
    written = formats.write(document := parsed(given), "conllu")
    rows = [line.split("\t") for line in written.splitlines() if line[:1].isdigit()]
    assert " ".join(f"{row[6]}:{row[7]}" for row in rows) == expected
    [again] = formats.read_bytes(written.encode(), "x")
    assert again.tokens == document.tokens
    assert formats.write(again, "conllu") == written


def test_the_validator_passes_at_level_2(tmp_path):
    extra("udtools")
    documents = [*islice(formats.read(ROOT / "examples" / "tuebadz-sample.xml"), 4)]
    for name in ("story.conll", "story.conll2010", "story.txt", "story.tsv"):
        documents += [replace(each, key=name) for each in formats.read(DATA / name)]
    path = tmp_path / "all.conllu"
    path.write_text("".join(formats.write_all(documents, "conllu")), "utf-8")
    code = "import sys, udtools.cli; sys.exit(udtools.cli.main())"
    command = [sys.executable, "-c", code, "--lang", "de", "--level", "2", "--coref", path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "PASSED" in done.stderr) == (0, True), done.stderr
