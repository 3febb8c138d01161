"""A study and an adaptation from Python, on the example treebank."""

import csv
import json
import pickle

import pytest
from click.testing import CliRunner
from support import ROOT, extra

import mlncoref
from mlncoref.cli import cli

SAMPLE = ROOT / "examples" / "tuebadz-sample.xml"
CORPUS = mlncoref.Corpus("tuebadz", SAMPLE)
CONTRAST = "ne_type[PPER, PER] - ne_type[PPER, LOC]"
TALK = {"formulas": "tuggener", "annotation": "gold"}


@pytest.fixture(scope="module")
def study():
    return mlncoref.train(CORPUS, study=True, **TALK)


@pytest.fixture(scope="module")
def rows(study):
    extra("pandas")
    return study.instances().to_frame()


def test_the_instances_give_words_answers_and_the_tables_counts(study, rows):
    texts = {each.key: each.text for each in CORPUS.documents("train")}
    for row in rows[::37].itertuples():
        assert texts[row.doc_key][row.mention_start : row.mention_end] == row.mention_text
    sums = rows.groupby("instance")[["gold", "probability", "no_antecedent"]].sum()
    assert sums.to_numpy() == pytest.approx(1)
    table = study.weights("ne_type").to_frame().set_index(["value_1", "value_2"])
    fired = rows[(rows.has_pos == "PPER") & (rows.ne_type == "PER")]
    assert table.support["PPER", "PER"] == fired.instance.nunique()
    assert table.antecedent["PPER", "PER"] == fired.gold.sum()
    # At the optimum of a wide prior, a formula is expected as often as it is right.
    assert fired.probability.sum() == pytest.approx(fired.gold.sum(), abs=0.1)


def test_a_saved_study_gives_the_same_contrast_with_its_settings(study, tmp_path):
    study.save(tmp_path / "study")
    arguments = ["weights", str(tmp_path / "study"), "--contrast", CONTRAST]
    found = json.loads(CliRunner().invoke(cli, [*arguments, "--format", "json"]).stdout)
    (row,) = found["formulas"][0]["weights"]
    table = study.resolver.model.network.tables["ne_type"]
    assert row["effect"] == pytest.approx(table["PPER", "PER"].value - table["PPER", "LOC"].value)
    assert row["low"] < row["effect"] < row["high"]
    latex = study.weights().contrast(CONTRAST).to_latex()
    assert f"[}}{row['low']:+.2f}, {row['high']:+.2f}{{]" in latex
    assert "prior s.d. 10.0; passes 1; calibration none" in latex and r"\label{tab:" in latex


@pytest.mark.parametrize(
    ("contrast", "said"),
    [
        ("ne_type[PPER, Per]", r"The nearest is ne_type\[PPER, PER\]"),
        ("netype[PPER, PER]", "The nearest is 'ne_type'"),
        ("PER - LOC", "cannot be read"),
        ("ne_type[PPER, PER] * ne_type[PPER, LOC]", "cannot be read"),
    ],
)
def test_wrong_contrasts(study, contrast, said):
    with pytest.raises(mlncoref.UsageError, match=said):
        study.weights().contrast(contrast)


def test_a_contrast_needs_a_study():
    with pytest.raises(mlncoref.UsageError, match="--study"):
        mlncoref.load_weights(ROOT / "tests" / "models" / "format-1").contrast(CONTRAST)


def test_distances_stand_in_their_order(study):
    rows = study.weights("sentence_distance").report.sheets[0].rows
    assert [row.values[1] for row in rows][:5] == ["0", "1", "2", "3", "4to6"]


@pytest.fixture(scope="module")
def ablated():
    options = {"ablate": "most_recent", "where": ["er", "has_pos=PPOSAT"], "baselines": []}
    return mlncoref.evaluate(CORPUS, study=True, mentions="gold", **options, **TALK)


def test_an_ablation_is_measured_by_class(ablated):
    classes = {each["where"]: each["log_likelihood"] for each in ablated.figures["ablation"]}
    assert list(classes) == ["all", "fires", "er", "has_pos=PPOSAT"]
    assert classes["all"]["count"] > classes["er"]["count"] > classes["has_pos=PPOSAT"]["count"] > 0
    assert ablated.figures["likelihood_ratio"]["most_recent"]["freedom"] >= 2
    assert "|prior:10|study:yes|" in ablated.signature
    with pytest.raises(mlncoref.UsageError, match="The nearest is 'er'"):
        mlncoref.evaluate(CORPUS, ablate="parallel", where="err", baselines=[], **TALK)


def test_gold_mentions_leave_no_other_in_the_response(ablated):
    assert "mentions:gold" in ablated.signature
    assert ablated.figures["mentions"]["precision"] == 1


def test_tables_keep_their_numbers(ablated, tmp_path):
    extra("pandas")
    success = ablated.figures["pronouns"]["er"]["success"]
    frame = pickle.loads(pickle.dumps(ablated))["Success"].to_frame()
    wanted = [100 * x for x in (success["rate"], *success["interval"])]
    assert list(frame.loc[0, ["er", "er low", "er high"]]) == wanted
    ablated.save(tmp_path / "scores.csv")
    with (tmp_path / "scores.csv").open(encoding="utf-8") as file:
        cells = {tuple(row[:3]): row[3:] for row in csv.reader(file)}
    assert list(map(float, cells["Success rate", "MLN", "er"])) == wanted
    assert "<caption>Success rate</caption>" in ablated._repr_html_()


def test_unannotated_kinds_give_no_instances(tmp_path):
    text = "[Ein Mann]1 kam, der lachte. [Er]1 ging.\n" * 21
    (path := tmp_path / "own.txt").write_text(f"# mlncoref inline 1\n{text}", "utf-8")

    def learned(**options):
        training = mlncoref.train(mlncoref.Corpus(path, **options), formulas="tuggener", study=True)
        return set(training.resolver.model.network.tables["no_antecedent"])

    with pytest.warns(mlncoref.MlncorefWarning, match="--unannotated relative"):
        assert learned() == {("PPER",), ("PRELS",)}
    assert learned(unannotated="relative") == {("PPER",)}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    with pytest.warns(mlncoref.MlncorefWarning, match="rests on only"):
        training = mlncoref.train(CORPUS, formulas="tuggener", passes=1)
    training.save(folder := tmp_path_factory.mktemp("models") / "base")
    return folder


def test_adapting_keeps_what_the_new_documents_do_not_show(base):
    one = CORPUS.select([CORPUS.documents("dev")[0].key])
    before = mlncoref.load(base).model.network.tables
    adapted = mlncoref.train(one, start=base).resolver.model
    moves = [
        abs(adapted.network.tables[name][key].value - weight.value)
        for name, table in before.items()
        for key, weight in table.items()
    ]
    assert min(moves) == 0 < max(moves) < 0.15
    assert adapted.settings["from"].startswith("base-")
    assert [each["split"] for each in adapted.corpora] == ["train", "selection"]


def test_evaluating_warns_of_the_very_documents_that_were_learned_from(base, tmp_path, recwarn):
    def warned(corpus, model):
        recwarn.clear()
        mlncoref.evaluate(corpus, model, baselines=[], annotation="gold")
        return [str(each.message) for each in recwarn if each.category is mlncoref.MlncorefWarning]

    learned, (new, other) = CORPUS.documents("train")[0], CORPUS.documents("dev")[:2]
    mlncoref.train(CORPUS.select([new.key]), start=base).save(model := tmp_path / "adapted")
    assert warned(CORPUS.select([other.key]), model) == []
    renamed = mlncoref.Corpus("exportxml", SAMPLE).select([learned.key, new.key, other.key])
    assert warned(renamed, model) == [
        "adapted learned from 2 of these 3 documents, so the scores are too high."
    ]
    record = json.loads((model / "model.json").read_text("utf-8"))
    for each in record["corpora"]:
        del each["marks"]
    (model / "model.json").write_text(json.dumps(record))
    (doubt,) = warned(CORPUS.select([other.key]), model)
    assert "from tuebadz, and does not record from which documents" in doubt


def test_pins_pull_the_weights_their_way(base, tmp_path):
    passage = "Der Lehrer grüßte den Bäcker. Er lachte."
    (path := tmp_path / "a.txt").write_text(f"{passage}\n\n" * 8, "utf-8")
    starts = range(0, 8 * len(passage), len(passage) + 2)
    lines = [f"\t{n + passage.index('Er')}\t{n + passage.index('den')}\tsame" for n in starts]
    (pins := tmp_path / "p.tsv").write_text(
        "\n".join(["doc_key\tmention\tother\trelation", *lines])
    )
    adapted = mlncoref.train(start=base, texts=path, pins=pins).resolver
    document, baker = adapted.parser.parse_text(passage), []
    for resolver in (mlncoref.load(base), adapted):
        (decision,) = resolver.resolve_document(document, explain=True, own_parse=True).decisions
        baker += [c.probability for c in decision.candidates if c.antecedent and c.antecedent.start]
    assert baker[1] > baker[0] + 0.02
