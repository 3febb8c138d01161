"""The options of `resolve` that choose what comes out."""

import networkx as nx
import pytest
from click.testing import CliRunner

from mlncoref.cli import cli


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("id;Jahr;text\na;1885;Anna traf Paul. Er hob seine Hand.\n")
    return lambda options: CliRunner().invoke(
        cli, ["-q", "resolve", "in.csv", "--model", "de-fast", *options.split()]
    )


def test_entities_with_singletons_and_a_kept_column(resolve, tmp_path):
    done = resolve("--format entities --singletons --keep Jahr --dialect en -o out.tsv")
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    assert (done.output, header[0], header[-1]) == ("", "doc_key", "Jahr")
    assert [(row[2], row[-1]) for row in rows[:2]] == [("Anna", "1885"), ("Paul", "1885")]


def test_the_ending_chooses_the_graph(resolve):
    resolve("--singletons -o out.graphml")
    assert nx.read_graphml("out.graphml").edges["1", "2"]["appears_with"] == 1


def test_safe_substitution(resolve):
    assert resolve("--safe --threshold 0").stdout.strip() == "Anna traf Paul. Paul hob seine Hand."
    assert resolve("--threshold 0.5").exit_code == 2
