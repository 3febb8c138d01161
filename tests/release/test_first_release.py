"""What release 95cfea0 wrote, and programs written against it. Never write 95cfea0/ anew."""

import json
import pickle
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import mlncoref
from mlncoref.cli import cli
from mlncoref.formulas.files import load_formulas
from mlncoref.models.store import load_model

STORED = Path(__file__).with_name("95cfea0")
TEXT = (STORED / "text.txt").read_text("utf-8")


def holds(new, old, tolerance):
    """Later releases may add keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value, tolerance) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair, tolerance) for pair in zip(new, old, strict=True))
    return new == (pytest.approx(old, abs=tolerance) if isinstance(old, float) else old)


# The frozen encoder's integers are rounded differently from one processor to the next.
@pytest.mark.parametrize(("name", "tolerance"), [("symbolic", 1e-4), ("context", 0.1)])
def test_its_models_give_its_jsonl(name, tolerance, monkeypatch):
    monkeypatch.chdir(STORED)
    arguments = ["-q", "resolve", "text.txt", "--model", f"./{name}", "--format", "jsonl"]
    new = json.loads(CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout)
    old = json.loads((STORED / f"{name}.jsonl").read_bytes())
    keys = ("sentences", "clusters", "char_clusters", "cluster_heads", "cluster_texts", "pronouns")
    assert set(old) <= set(new)
    for ours, theirs in zip(new["pronouns"], old["pronouns"], strict=True):
        # Runners-up without any chance are in no order that was promised.
        theirs["runners_up"] = [each for each in theirs["runners_up"] if each["probability"]]
        del ours["runners_up"][len(theirs["runners_up"]) :]
    for key in keys:
        assert holds(new[key], old[key], tolerance), key


def test_its_context_model_still_hears_the_frozen_encoder():
    result = mlncoref.load(STORED / "context").resolve(TEXT, explain=True)
    reasons = {reason.formula for reason in result.decisions[0].candidates[0].reasons}
    assert {"context_to", "context_similarity"} <= reasons


def test_its_formula_file_means_what_it_did():
    trained = load_model(STORED / "context").network.formulas.templates
    assert load_formulas([str(STORED / "own.mln")]).templates == trained[:5]


def test_its_jsonl_is_read_as_a_corpus():
    stored = str(STORED / "symbolic.jsonl")
    done = CliRunner().invoke(cli, ["-q", "score", stored, stored], catch_exceptions=False)
    assert re.search(r"CoNLL.*100\.0", done.stdout), done.stdout


def test_a_program_with_all_of_its_python_interface(tmp_path):
    (tmp_path / "wissen.tsv").write_text("Kompass\tIsA\tGerät\n", "utf-8")
    resolver = mlncoref.load(
        STORED / "symbolic",
        parser="de_core_news_md",
        engine="compiled",
        knowledge=[tmp_path / "wissen.tsv"],
        skip=["es"],
        min_probability=0.1,
        encoder=None,
    )
    resolver = pickle.loads(pickle.dumps(resolver))
    resolver.prepare()
    result = resolver.resolve(TEXT, doc_key="brief", explain=True)
    assert isinstance(resolver, mlncoref.Resolver) and pickle.loads(pickle.dumps(result)) == result
    assert (result.doc_key, result.text, result.sentences[0][1]) == ("brief", TEXT, "Lotsin")
    chain, decision = result.chains[0], result.decisions[0]
    she, best = chain.mentions[1], decision.candidates[0]
    assert (chain.name.text, she.text, she.kind, she.is_pronoun) == (
        "Die Lotsin",
        "Sie",
        "personal",
        True,
    )
    assert (she.start, she.end, she.head, she.char_start, she.char_end) == (9, 10, 9, 41, 44)
    assert (decision.mention, decision.antecedent) == (she, chain.mentions[0])
    assert (best.antecedent, best.probability) == (decision.antecedent, decision.probability)
    assert best.score == pytest.approx(sum(reason.weight for reason in best.reasons))
    reason, rejection = best.reasons[0], decision.rejected[0]
    assert [type(each) for each in (reason.formula, reason.values, reason.note)] == [
        str,
        tuple,
        str,
    ]
    assert rejection.mention.text in TEXT and "gender" in rejection.reason
    values = (result, chain, she, decision, best, reason, rejection)
    classes = ("Result", "Chain", "Mention", "Decision", "Candidate", "Reason", "Rejection")
    assert list(map(type, values)) == [getattr(mlncoref, name) for name in classes]
    assert "Sie [die Lotsin] suchte" in mlncoref.resolved_text(result)
    assert "Die Lotsin suchte" in mlncoref.resolved_text(result, substitute=True)
    assert [each.doc_key for each in resolver.resolve_many([TEXT] * 2, explain=False)] == ["0", "1"]
    stream = resolver.stream(doc_key="strom", explain=False)
    stream.feed("Der Kapitän stand am Ruder.")
    assert stream.feed("Er fror.")[0].antecedent.text == "Der Kapitän"
    assert isinstance(stream, mlncoref.Stream) and len(stream.result().chains) == 1
    for name in ("Input", "Output", "Model", "Formula", "Pipeline", "Usage"):
        assert issubclass(getattr(mlncoref, f"{name}Error"), mlncoref.MlncorefError)
    assert issubclass(mlncoref.UsageError, ValueError)
    assert issubclass(mlncoref.MlncorefWarning, Warning)
