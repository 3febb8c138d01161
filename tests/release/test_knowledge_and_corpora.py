"""A knowledge network and an inline corpus that release 95cfea0 wrote. Never write them anew."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import extra

from mlncoref.cli import cli
from mlncoref.corpora.formats import registry as formats

STORED = Path(__file__).with_name("95cfea0")


def test_its_inline_corpus_opens_whole():
    [document] = formats.read(STORED / "inline.txt")
    chains = [[span[:2] for span in chain] for chain in document.chains]
    assert (document.key, document.unlabelled) == ("hafen", {10})
    assert chains == [[(0, 2), (5, 6)], [(0, 1), (7, 8)]]


def test_its_network_gives_its_answers(tmp_path):
    extra("torch")
    (tmp_path / "t.txt").write_text("Der Kran steht neben dem Turm. Er wackelt.")
    given = [str(tmp_path / "t.txt"), "--network", str(STORED / "network"), "--format", "jsonl"]
    done = CliRunner().invoke(cli, ["-q", "knowledge", "resolve", *given], catch_exceptions=False)
    new, old = (
        json.loads(text)["pronouns"][0]["antecedents"]
        for text in (done.stdout, (STORED / "network.jsonl").read_bytes())
    )
    assert [a["text"] for a in new] == [a["text"] for a in old]
    assert [a["probability"] for a in new] == pytest.approx(
        [a["probability"] for a in old], abs=1e-3
    )
    assert new[0]["triplets"][0]["tail"] == "Maschine"
