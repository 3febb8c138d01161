import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import extra, run

import mlncoref
from mlncoref.context import fetch, graph
from mlncoref.context.encoder import Encoder
from mlncoref.context.shape import HEADS, LAYERS, STATE_LAYERS

WORDS = "Die Kapitänin begrüßte den Hafenlotsen , weil sie ihn seit Jahren kannte .".split()  # noqa: SIM905
WANTED = [1, 4, 7, 8]
OFFLINE = {"HF_HUB_OFFLINE": "1"}


@pytest.fixture(scope="module")
def source():
    fetch.download(fetch.VOCABULARY)
    return fetch.download(fetch.WEIGHTS).parent


@pytest.fixture(scope="module")
def reference(source):
    """Attention and states from transformers, pooled in the same way."""
    torch, transformers = extra("torch"), extra("transformers")
    pinned = {"revision": fetch.REVISION}
    tokenizer = transformers.BertTokenizerFast.from_pretrained(fetch.REPOSITORY, **pinned)
    model = transformers.BertModel.from_pretrained(
        fetch.REPOSITORY, attn_implementation="eager", **pinned
    )
    batch = tokenizer(WORDS, is_split_into_words=True, return_tensors="pt")
    with torch.no_grad():
        output = model(**batch, output_attentions=True, output_hidden_states=True)
    pooling = np.array([[word == each for each in WANTED] for word in batch.word_ids()], np.float32)
    assert pooling.sum(0).max() > 1  # one of the words has several pieces
    firsts = pooling.argmax(0)
    attention = torch.cat(output.attentions[:LAYERS], 1)[0].numpy()[:, firsts] @ pooling
    return attention, np.stack([output.hidden_states[n][0, firsts] for n in STATE_LAYERS])


def test_the_graph_in_full_precision_is_transformers_bert(source, reference, tmp_path):
    graph.build(source / fetch.WEIGHTS, tmp_path / fetch.GRAPH, quantise=False)
    shutil.copy(source / fetch.VOCABULARY, tmp_path)
    encoder = Encoder()
    encoder.load(tmp_path)
    attention, states = encoder.encode(WORDS, WANTED)
    assert attention.shape == (LAYERS * HEADS, 4, 4)
    np.testing.assert_allclose(attention, reference[0], atol=2e-3)  # embeddings are in float16
    np.testing.assert_allclose(states, reference[1], atol=2e-2)


def test_eight_bits_stay_close(reference):
    for ours, theirs in zip(Encoder().encode(WORDS, WANTED), reference, strict=True):
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99


@pytest.mark.parametrize("word", ["\u200b", "\ud800", "[SEP]", "x" * 1500, "🚲"])
def test_any_word_has_a_few_ordinary_pieces(word):
    encoder = Encoder()
    pieces = encoder.pieces(word)
    assert 1 <= len(pieces) <= 12
    assert encoder._tokenizer.token_to_id("[SEP]") not in pieces


def test_two_processes_convert_once_over_what_a_killed_one_left(source, tmp_path, monkeypatch):
    name = fetch.converted().name
    left = tmp_path / "encoders" / f".{name}.part"
    left.mkdir(parents=True)
    (left / "weights.bin").write_bytes(b"half")
    monkeypatch.setenv("MLNCOREF_CACHE", str(tmp_path))
    code = (
        "import sys; from mlncoref import progress; from mlncoref.context import fetch;"
        "progress.show(True); fetch.converted(sys.argv[1])"
    )
    both = [
        subprocess.Popen([sys.executable, "-c", code, source], stderr=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert "".join(each.communicate()[1] for each in both).count("Converting") == 1
    assert [each.returncode for each in both] == [0, 0] and not left.exists()

    weights = tmp_path / "encoders" / name / "weights.bin"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:1000])
    assert (fetch.converted(str(source)) / "weights.bin").read_bytes() == whole


def test_a_folder_with_another_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("MLNCOREF_CACHE", str(tmp_path / "cache"))
    with pytest.raises(mlncoref.PipelineError, match=r"has no vocab\.txt"):
        fetch.converted(str(tmp_path))
    for name in fetch.CHECKSUMS:
        (tmp_path / name).write_text("other")
    with pytest.raises(mlncoref.PipelineError, match="not the file of deepset/gbert-base"):
        fetch.converted(str(tmp_path))


def test_offline_the_error_points_to_de_fast(tmp_path):
    from mlncoref.parsing.fetch import find_pipeline

    empty = {"MLNCOREF_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), **OFFLINE}
    text = b"Der Lotse ging an Bord. Er winkte."
    done = run("resolve", "-", "--parser", find_pipeline(), stdin=text, env=empty)
    assert done.returncode == 1
    assert "--model de-fast" in done.stderr and "--encoder" in done.stderr


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("Der Tischler hobelte den Balken, weil er krumm war.", "den Balken"),
        ("Der Tischler hobelte den Balken, weil er Zeit hatte.", "Der Tischler"),
    ],
)
def test_de_reads_the_context(stored_parse, text, antecedent):
    result = mlncoref.load().resolve_document(stored_parse(text), own_parse=True)
    assert result.decisions[-1].antecedent.text == antecedent
