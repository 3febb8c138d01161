"""The spaCy pipeline and the documents that release 95cfea0 saved, and a program of its time."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import mlncoref

STORED = Path(__file__).with_name("95cfea0")
TEXT = (STORED / "text.txt").read_text("utf-8")


def clusters(doc):
    groups = {key: group for key, group in doc.spans.items() if key.startswith("coref_clusters")}
    return {key: [span.text for span in group] for key, group in groups.items()}


def test_its_saved_pipeline_gives_its_saved_document():
    nlp = spacy.load(STORED / "pipeline")
    (old,) = DocBin().from_disk(STORED / "text.spacy").get_docs(nlp.vocab)
    new = nlp(TEXT)
    assert clusters(new) == clusters(old) != {}
    assert new._.mlncoref_text == old._.mlncoref_text != TEXT
    chances = [[token._.mlncoref_probability for token in doc] for doc in (new, old)]
    assert chances[0] == pytest.approx(chances[1], abs=1e-4)
    assert len(nlp.get_pipe("mlncoref")._loaded.knowledge.store) == 1


def test_a_program_with_all_of_its_spacy_page(tmp_path):
    (tmp_path / "wissen.tsv").write_text("Kompass\tIsA\tGerät\n", "utf-8")
    nlp = mlncoref.load_pipeline("de_core_news_sm")
    settings = {
        **{"model": str(STORED / "symbolic"), "engine": "compiled", "skip": ["es"]},
        **{"knowledge": [str(tmp_path / "wissen.tsv")], "min_probability": 0.1, "encoder": None},
        **{"parser": None, "explain": True, "substitute": True, "span_cluster_prefix": "chain"},
    }
    component = nlp.add_pipe("mlncoref", name="first", config=settings)
    doc = component(nlp("Die Lotsin sah das Pferd. Sie lachte."))
    chain, decided, she = doc.spans["chain_1"], doc.spans["first_decisions"], doc[6]
    assert [span.text for span in (*chain, *decided)] == ["Die Lotsin", "Sie", "Sie"]
    assert (she._.first_antecedent, doc[0]._.first_probability) == (chain[0], None)
    assert doc._.first_text.endswith("Die Lotsin lachte.")
    keys = ("name", "char_spans", "char_heads", "kinds", "probabilities")
    assert [chain.attrs[key] for key in keys] == [
        *("Die Lotsin", [[0, 10], [26, 29]], [4, 26], ["noun", "personal"]),
        [None, she._.first_probability],
    ]
    (decision,) = decided.attrs["decisions"]
    keys = ("char_span", "kind", "cluster", "antecedent", "probability")
    expected = [[26, 29], "personal", 1, [0, 10], she._.first_probability]
    assert [decision[key] for key in keys] == expected
    assert {"antecedent", "probability", "reasons"} <= set(decision["candidates"][0])
    assert set(decision["rejected"][0]) == {"char_span", "reason"}
    assert component.predict(doc).chains[0].mentions[1].char_start == 26
    assert [span["start"] for span in doc.to_json()["spans"]["chain_1"]] == [0, 26]
    with pytest.raises(mlncoref.PipelineError):
        component(nlp.make_doc("Sie lachte."))

    data = DocBin(docs=[doc]).to_bytes()
    nlp.to_disk(tmp_path / "pipeline")
    nlp = spacy.load(tmp_path / "pipeline", config={"components.first.encoder": str(tmp_path)})
    (back,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    for each in (back, *nlp.pipe([doc.text], n_process=2, batch_size=1)):
        assert each.spans["chain_1"].attrs["probabilities"] == chain.attrs["probabilities"]
