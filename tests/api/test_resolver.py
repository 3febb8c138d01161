import inspect
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, run, without_torch

import mlncoref
from mlncoref.document import Document
from mlncoref.parsing import breaks

TEXT = (ROOT / "examples" / "texts" / "stadtrat.txt").read_text("utf-8").strip()


def test_the_public_surface():
    """A release must keep all that is listed here."""
    assert set(mlncoref.__all__) == {
        *("load", "load_pipeline", "resolved_text", "Resolver", "Stream", "__version__"),
        *("Result", "Chain", "Mention", "Decision", "Candidate", "Reason", "Rejection"),
        *("Entity", "Speech"),
        *("Corpus", "train", "Training", "evaluate", "Evaluation", "load_weights", "Weights"),
        "predicate",
        *("MlncorefError", "InputError", "OutputError", "FormulaError", "ModelError"),
        *("PipelineError", "UsageError", "MlncorefWarning"),
    }
    assert all(hasattr(mlncoref, name) for name in mlncoref.__all__)
    assert list(inspect.signature(mlncoref.load).parameters) == [
        *("model", "parser", "engine", "knowledge", "skip", "min_probability", "encoder"),
        *("singletons", "cast", "pins", "predicates"),
    ]


def test_results_and_resolvers_pickle(fast):
    result = fast.resolve(TEXT, explain=True)
    assert result.chains and pickle.loads(pickle.dumps(result)) == result
    assert pickle.loads(pickle.dumps(fast)).resolve(TEXT, explain=True) == result


def test_resolve_many_is_lazy(fast):
    def texts():
        yield "Der Lotse kam. Er fror."
        raise AssertionError("read too far")

    first = next(fast.resolve_many(texts()))
    assert first.doc_key == "0"
    assert mlncoref.resolved_text(first) == "Der Lotse kam. Er [der Lotse] fror."


def test_a_stream_gives_what_the_whole_text_gives(fast):
    stream = fast.stream()
    decisions = [each for paragraph in TEXT.split("\n\n") for each in stream.feed(paragraph)]
    whole = fast.resolve(TEXT)
    assert stream.result() == whole
    assert tuple(decisions) == whole.decisions


def test_a_stream_keeps_its_entities(fast):
    stream = fast.stream()
    assert stream.feed("Der Lotse ging an Bord.") == stream.feed("") == ()
    (decision,) = stream.feed("Er grüßte.")
    assert decision.antecedent.text == "Der Lotse"
    assert stream.result().text[decision.mention.char_start : decision.mention.char_end] == "Er"


def test_given_sentences_are_kept_even_if_one_ends_in_an_opening_quotation_mark(fast):
    words = [["Der", "Lotse", "ging", "an", "Bord", ".", "„"], ["Er", "grüßte", ".", "“"]]
    given = Document.from_words("late", words)
    assert breaks.mended(given).words == [words[0][:-1], ["„", *words[1]]]
    assert fast.resolve_document(given).sentences == words


@pytest.mark.parametrize("title", [["Mrs."], ["Mrs", "."], ["Dr", "."]], ids=" ".join)
def test_a_title_keeps_its_name_across_a_given_break(fast, title):
    words = [["Dann", "kam", *title], ["Brown", "herein", "."], ["Sie", "fror", "."]]
    result = fast.resolve_document(Document.from_words("cut", words))
    assert [m.text for m in result.chains[0].mentions] == [" ".join([*title, "Brown"]), "Sie"]
    assert result.sentences == words


def test_a_sentence_can_end_in_a_title():
    given = Document.from_words("end", [["Sie", "ist", "jetzt", "Dr."], ["Er", "nicht", "."]])
    assert breaks.mended(given) is given


@pytest.mark.parametrize(
    "arguments", [{"engine": "mcsat"}, {"skip": ["nouns"]}, {"min_probability": 80}]
)
def test_wrong_arguments(arguments):
    with pytest.raises(mlncoref.UsageError):
        mlncoref.load("de-fast", **arguments)


def test_wrong_types(fast):
    for call in (lambda: fast.resolve(["a"]), lambda: fast.resolve_many("a")):
        with pytest.raises(mlncoref.UsageError):
            call()


def python(code):
    command, env = [sys.executable, "-c", code], os.environ | without_torch()
    return subprocess.run(command, capture_output=True, text=True, check=True, env=env)


def test_the_library_prints_nothing():
    done = python(
        "import mlncoref; assert mlncoref.load().resolve('Der Lotse kam. Er fror.').chains"
    )
    assert done.stdout + done.stderr == ""


def test_help_imports_nothing_heavy():
    done = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "resolve" in done.stdout and "click" in imported
    assert imported.isdisjoint({"spacy", "pracmln", "numpy", "scipy", "onnxruntime", "torch"})


def test_threads_share_a_resolver(fast):
    names = ["Lotse", "Koch", "Maler", "Wirt", "Pfarrer", "Lehrer"]
    texts = [f"Der {name} traf Anna. „Ich friere“, sagte er. Sie lachte. " * 4 for name in names]
    fresh, interval = mlncoref.load("de-fast"), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(texts)) as pool:
            results = list(pool.map(fresh.resolve, texts))
    finally:
        sys.setswitchinterval(interval)
    assert results == [fast.resolve(text) for text in texts]
