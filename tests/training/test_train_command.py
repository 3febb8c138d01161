import json
import math

import pytest
from click.testing import CliRunner
from support import ROOT, run

import mlncoref
from mlncoref.cli import cli
from mlncoref.cli.train import corpora
from mlncoref.formulas.files import load_formulas
from mlncoref.mln.instance import Instance
from mlncoref.mln.network import Network, Weight
from mlncoref.training import calibration

SAMPLE = ROOT / "examples" / "tuebadz-sample.xml"
GOLD = ["--corpus", "tuebadz", "--path", str(SAMPLE), "--annotation", "gold"]


def train(*arguments):
    return CliRunner().invoke(cli, ["train", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    done = run("train", *GOLD, "--formulas", "tuggener", cwd=folder, env={"PYTHONHASHSEED": "1"})
    assert done.returncode == 0, done.stderr
    return done, folder / "models" / "tuebadz"


def test_it_ends_with_dev_scores_and_the_next_command(trained):
    done, model = trained
    assert "Success" in done.stdout
    assert done.stdout.endswith("mlncoref weights models/tuebadz\n")
    manifest = json.loads((model / "model.json").read_text("utf-8"))
    assert [corpus["name"] for corpus in manifest["corpora"]] == ["tuebadz"]
    assert manifest["annotation"] == "gold"


def test_training_is_reproducible(trained, tmp_path):
    run("train", *GOLD, "--formulas", "tuggener", cwd=tmp_path, env={"PYTHONHASHSEED": "2"})
    for file in trained[1].iterdir():
        assert (tmp_path / "models" / "tuebadz" / file.name).read_bytes() == file.read_bytes()


def test_a_model_of_gold_trees_warns_when_it_meets_spacy(trained):
    with pytest.warns(mlncoref.MlncorefWarning, match="--annotation spacy"):
        result = mlncoref.load(trained[1]).resolve(
            "Katrin Weber kam. Weber lachte, weil sie gewann."
        )
    assert [m.text for m in result.chains[0].mentions] == ["Katrin Weber", "Weber", "sie"]


def test_without_the_treebank_nothing_is_trained(tmp_path):
    done = run("train", "--corpus", "tuebadz", cwd=tmp_path, env={"MLNCOREF_DATA": ""})
    assert done.returncode == 1
    assert "licen" in done.stderr and "droc" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert train(*GOLD, "-o", tmp_path).exit_code == 1
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_a_formula_that_never_fires_is_reported(tmp_path):
    path = tmp_path / "typo.mln"
    path.write_text("// typo:\n0 antecedent_lemma(?c, Lotze) ^ anaphoric(?p, ?c)\n")
    done = train(*GOLD, "--formulas", "tuggener", "--formulas", path, "-o", tmp_path / "model")
    assert "No weight was learned for typo" in done.stderr


def test_knowledge_moves_its_own_weights_and_no_others(trained, tmp_path):
    path = tmp_path / "facts.tsv"
    verbs = ("haben", "sein", "sagen", "wollen", "werden", "gehen", "kommen", "stehen")
    nouns = ("Stadt", "Rat", "Verwaltung", "Kinder", "Firma", "Polizei", "Verein", "Land", "Mann")
    path.write_text("".join(f"{n}\tCapableOf\t{v}\n" for n in nouns for v in verbs), "utf-8")
    train(*GOLD, "--formulas", "tuggener", "--knowledge", path, "-o", tmp_path / "model")
    plain, informed = (
        mlncoref.load(f).model.network.tables for f in (trained[1], tmp_path / "model")
    )
    linked = "Linked", "Special"
    assert informed["knowledge_link"][linked].value < plain["knowledge_link"][linked].value
    assert informed["ne_type"] == plain["ne_type"]


def test_stock_pracmln_refuses_context_evidence_at_once(tmp_path):
    done = train(*GOLD, "--formulas", "context", "--engine", "pracmln", "-o", tmp_path / "model")
    assert done.exit_code == 2 and "real-valued" in done.stderr


@pytest.mark.parametrize(
    ("paths", "expected"),
    [([], [None, None]), (["a", "b"], ["a", "b"]), (["modern=b"], [None, "b"])],
)
def test_paths_go_with_their_corpora(paths, expected):
    assert [each.path for each in corpora(["droc", "modern"], paths, [])] == expected


@pytest.mark.parametrize(
    ("names", "paths", "weights"),
    [
        (["droc", "modern"], ["a"], []),
        (["droc"], [], ["droc=0"]),
        (["droc"], [], ["droc=much"]),
        (["droc"], [], ["pcc=2"]),
        (["gum"], [], []),
    ],
)
def test_wrong_requests(names, paths, weights):
    with pytest.raises(mlncoref.UsageError):
        corpora(names, paths, weights)


def test_calibration_finds_the_temperature():
    """Scores of log 16 apart, but right only four times in five: the factor is a half."""
    formulas = load_formulas(["tuggener"]).select(lambda template: template.name == "most_recent")
    network = Network(formulas, {"most_recent": {("PPER",): Weight(math.log(16))}})
    instances = [
        Instance(2, {"has_pos": "PPER"}, {"most_recent": (True, False)}, answer=int(n % 5 == 0))
        for n in range(500)
    ]
    factors = calibration.factors(network, instances)
    assert factors == {"pronoun": 0.5}
    calibrated = calibration.calibrated(network, factors)
    assert calibrated.probabilities(instances[0]) == pytest.approx([0.8, 0.2])
