import json

import pytest
from click.testing import CliRunner
from support import ROOT, extra

import mlncoref
from mlncoref.cli import cli
from mlncoref.models.store import load_model
from mlncoref.training.encoder.examples import examples
from mlncoref.tuning.adapter import Adapter
from mlncoref.tuning.encoder import TunedEncoder


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    texts = (ROOT / "data/modern/everyday-01.txt").read_text("utf-8").split("# doc:")
    path = tmp_path_factory.mktemp("corpus") / "own.txt"
    path.write_text("# doc:".join(texts[:13]), "utf-8")
    return str(path)


def tune(*arguments):
    return CliRunner().invoke(cli, ["-q", "tune", *map(str, arguments)], catch_exceptions=False)


def test_weights_are_learned_on_the_documents_that_were_not_tuned_on(corpus, tmp_path):
    extra("torch")
    done = tune("--corpus", corpus, "--from", "de-fast", "--share", "0.5", "-o", tmp_path / "m")
    assert done.exit_code == 0, done.output
    record = json.loads((tmp_path / "m/model.json").read_bytes())
    tuned_on = record["settings"]["tuning"][-1]["corpora"][0]["documents"]
    assert 0 < tuned_on == 12 - record["corpora"][-1]["documents"] < 12
    assert len(Adapter(load_model(tmp_path / "m").adapter).seen) == tuned_on
    result = mlncoref.load(tmp_path / "m").resolve("Der Lotse kam. Er winkte.", explain=True)
    assert "encoder" in {reason.formula for reason in result.decisions[0].candidates[0].reasons}


def test_tuning_lowers_the_loss_and_goes_on_from_its_checkpoint(corpus, tmp_path, monkeypatch):
    torch = extra("torch")
    from mlncoref.parsing.parser import Parser
    from mlncoref.training.encoder import learning

    encoder = TunedEncoder(None, 7)
    documents = examples(mlncoref.Corpus(corpus).parsed("all", "spacy", Parser())[:4], encoder)
    monkeypatch.setattr(learning, "cache_folder", lambda _: tmp_path)
    monkeypatch.setattr(learning, "_STEP", 20)

    def loss(tuner):
        with torch.no_grad():
            return sum(tuner.losses(-n, own[0], False).sum() for n, own in enumerate(documents, 1))

    first, second = (learning.Tuner(encoder, None, None) for _ in range(2))
    before = loss(second)
    first.learn(documents, 4)
    assert loss(first) < before / 2
    monkeypatch.setattr(second, "losses", None)  # nothing is left to do
    second.learn(documents, 4)
    assert all((second.weights[name] == each).all() for name, each in first.weights.items())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--share", "1"], "no document is left"),
        (["--share", "other=0.5"], "write a corpus and a number"),
        (["--share", "0"], "no labelled mention"),
        (["--from", ROOT / "tests/release/95cfea0/context"], "frozen encoder"),
    ],
)
def test_wrong_requests(corpus, tmp_path, arguments, message):
    extra("torch")
    done = tune("--corpus", corpus, *arguments, "-o", tmp_path / "m")
    assert done.exit_code == 2 and message in done.output
