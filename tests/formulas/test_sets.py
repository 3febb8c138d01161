import pytest
from support import run

from mlncoref.errors import FormulaError
from mlncoref.formulas import PREDICATES
from mlncoref.formulas.files import FOLDER, SETS, load_formulas
from mlncoref.formulas.instances import Instances
from mlncoref.formulas.predicates import clauses
from mlncoref.formulas.registry import steps
from mlncoref.incremental.engine import Engine
from mlncoref.incremental.rules import by_rule


def test_the_sets_join_and_use_every_predicate():
    used, additions = set(), [each for each in SETS[2:] if (FOLDER / f"{each}.mln").exists()]
    for symbolic in ("tuggener", "german"):
        used |= load_formulas([symbolic, *additions]).predicates
    used.add("selectional_fit")  # stored models name it
    # The others are for the formulas of users, and for models of the first release.
    assert set(PREDICATES) - used - set(vars(clauses)) <= {"triplet_is_a"}
    assert all(predicate.doc for predicate in PREDICATES.values())


def test_the_evidence_of_the_talk(stored_parse):
    builder, instances = Instances(load_formulas(["tuggener"]), {}), []

    def score(question):
        instances.append(builder.build(question))
        return by_rule(question)

    Engine(score).feed(stored_parse("Peter Roth kaufte den Wagen, weil er billig war."))
    (instance,) = instances
    assert instance.pronoun == {
        "has_pos": "PPER",
        "pronoun_function": "Subj",
        "has_connector": True,
    }
    expected = {  # den Wagen, Peter Roth, no antecedent
        "ne_type": (None, "PER", None),
        "animacy": ("Inanimate", "Animate", None),
        "gender": ("Masc", "Masc", None),
        "sentence_distance": ("0", "0", None),
        "mention_distance": ("1", "2", None),
        "most_recent": (True, False, False),
        "discourse_status": ("New", "New", None),
        "antecedent_pos": ("NN", "NE", None),
        "antecedent_function": ("Acc", "Subj", None),
        "parallel": (False, True, False),
        "agreement": ("Full", "Full", None),
        "no_antecedent": (False, False, True),
    }
    assert instance.candidates == expected


def test_steps():
    name = steps(0, 1, 3, 6)
    assert [name(n) for n in (-1, 0, 1, 2, 5, 6, 99)] == [
        *("Ahead", "0", "1to2", "1to2", "3to5", "6up", "6up")
    ]


def test_a_formula_across_kinds_of_mention_is_refused(tmp_path):
    path = tmp_path / "mixed.mln"
    path.write_text("// odd:\n0 has_pos(?p, +?t) ^ match(?p, ?c, +?m) ^ anaphoric(?p, ?c)\n")
    with pytest.raises(FormulaError, match=r"mixed\.mln: the formula odd can never fire"):
        load_formulas([str(path)])


def test_a_missing_file_names_the_sets():
    with pytest.raises(FormulaError, match=", ".join(SETS)):
        load_formulas(["tugener"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_printed_set_saved_on_windows_is_the_same_set(tmp_path, encoding):
    path = tmp_path / "copy.mln"
    path.write_bytes(run("formulas", "german").stdout.replace("\n", "\r\n").encode(encoding))
    assert load_formulas([str(path)]) == load_formulas(["german"])


def test_the_command_lists_each_predicate():
    listed = run("formulas", "--predicates").stdout
    assert [name for name in PREDICATES if f"  {name}(" not in listed] == []
