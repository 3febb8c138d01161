"""Finding corpora by name, and their splits."""

import shutil
import zipfile

import pytest
from support import ROOT

from mlncoref.corpora.named import load_corpus, load_splits
from mlncoref.errors import InputError, UsageError

DATA = ROOT / "tests" / "corpora" / "data"


def articles(count):
    """In the layout of TüBa-D/Z's CoNLL-2011 export."""
    row = "T{0}\t1\t{1}\tEr\tPPER\t(NX*)\ter\t-\t-\t-\t*\t(0)\n"
    return "".join(
        f"#begin document T{n}\n{row.format(n, 1)}{row.format(n, 2)}\n#end document\n"
        for n in range(1, count + 1)
    )


def keys(documents):
    return [document.key for document in documents]


@pytest.mark.parametrize(
    ("count", "sizes"), [(3644, (727, 727, 2190)), (3816, (727, 727, 2362)), (10, (2, 2, 6))]
)
def test_tuebadz_splits_are_test_dev_train_in_file_order(count, sizes, tmp_path):
    with zipfile.ZipFile(tmp_path / "tuebadz-conll2011.txt.zip", "w") as archive:
        archive.writestr("tuebadz-conll2011.txt", articles(count))
    parts = load_splits("tuebadz", tmp_path / "tuebadz-conll2011.txt.zip")
    assert tuple(len(parts[name]) for name in ("test", "dev", "train")) == sizes
    assert keys(parts["test"] + parts["dev"] + parts["train"]) == keys(parts["all"])


def test_tuebadz_is_found_and_its_xml_preferred(tmp_path, monkeypatch):
    (tmp_path / "TueBa-DZ-11").mkdir()
    (tmp_path / "TueBa-DZ-11" / "a-conll2011.txt").write_text(articles(3))
    shutil.copy(DATA / "story.xml", tmp_path / "TueBa-DZ-11" / "z.xml")
    monkeypatch.setenv("MLNCOREF_DATA", str(tmp_path))
    assert keys(load_corpus("TüBa-D/Z")) == ["story"]


def test_two_releases_in_one_folder_are_refused(tmp_path):
    for release in (10, 11):
        (tmp_path / f"tuebadz-{release}-conll2011.txt").write_text(articles(release))
    with pytest.raises(InputError, match="both hold T1"):
        load_corpus("tuebadz", tmp_path)


def test_a_single_document_can_be_trained_on(tmp_path):
    for number in range(30):
        (tmp_path / "own.conll").write_text(articles(1).replace("T1", f"T{number}"))
        assert keys(load_corpus("conll", tmp_path)) == [f"T{number}"]


@pytest.mark.parametrize("data", [None, DATA])
def test_without_tuebadz_the_error_says_what_to_do(data, monkeypatch):
    monkeypatch.setenv("MLNCOREF_DATA", str(data or ""))
    with pytest.raises(InputError, match=r"licensed.*uni-tuebingen\.de.*droc, gerdracor"):
        load_corpus("tuebadz")


def test_tuebadz_conllu_is_refused(tmp_path):
    (tmp_path / "t.txt").write_text("# newdoc id = T1\n1\tEr\ter\tPRON\tPPER\t_\t0\troot\t_\t_\n")
    with pytest.raises(InputError, match=r"no coreference annotation\. Use the ExportXMLv2"):
        load_corpus("tuebadz", tmp_path / "t.txt")


def test_semeval_reads_the_german_files_by_their_names(tmp_path):
    story = (DATA / "story.conll2010").read_text("utf-8")
    for name in ("de.train", "de.devel", "de.test", "en.train"):
        text = story.replace("document story", f"document {name}")
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    parts = load_splits("semeval2010", tmp_path)
    found = [keys(parts[name]) for name in ("train", "dev", "test")]
    assert found == [["de.train"], ["de.devel"], ["de.test"]]


def test_ontonotes_splits_follow_its_folders(tmp_path):
    for folder in ("train", "development", "test"):
        (tmp_path / folder / "english").mkdir(parents=True)
        for kind in ("gold", "auto"):
            shutil.copy(DATA / "story.conll", tmp_path / folder / "english" / f"a.v4_{kind}_conll")
    sizes = {name: len(part) for name, part in load_splits("ontonotes", tmp_path).items()}
    assert sizes == {"train": 1, "dev": 1, "test": 1, "all": 3}


def test_i2b2_joins_a_test_record_from_two_archives(tmp_path):
    shutil.make_archive(tmp_path / "Task_1C", "zip", DATA / "i2b2", "docs")
    shutil.make_archive(tmp_path / "Task_1C_Test_groundtruth", "zip", DATA / "i2b2", "chains")
    [record] = load_corpus("i2b2", tmp_path, "test")
    assert (len(record.tokens), len(record.chains)) == (9, 2)


def test_own_documents_keep_their_split_when_more_are_added(tmp_path):
    found = []
    for count in (100, 200):
        (tmp_path / "own.conll").write_text(articles(count))
        found.append(keys(load_corpus(str(tmp_path / "own.conll"), split="dev")))
    assert 5 <= len(found[0]) <= 15
    assert found[1][: len(found[0])] == found[0]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("tubadz",), UsageError, "Did you mean tuebadz"),
        (("corefud",), UsageError, "--path"),
        (("pcc", DATA / "story.corzu"), InputError, "no train split"),
        (("droc", DATA / "story.conll"), InputError, "so it is not DROC"),
        (("jsonl", DATA / "story.jsonl", "test"), InputError, "no documents in its test split"),
    ],
)
def test_wrong_requests(arguments, error, message):
    with pytest.raises(error, match=message):
        load_corpus(*arguments)
