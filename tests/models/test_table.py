import csv
import io

import pytest

from mlncoref.errors import ModelError
from mlncoref.formulas.files import load_formulas
from mlncoref.mln.network import Network, Weight
from mlncoref.models.table import read_table, write_table

FORMULAS = load_formulas(["tuggener"])
NETWORK = Network(
    FORMULAS,
    {
        "most_recent": {("PPER",): Weight(-0.25, 12, 1e-05, 7), ('"a;b",',): Weight(2.0)},
        "animacy": {("Animate", "Masc", "PPER"): Weight(1.5, 3, 0.5, 0)},
    },
)


def saved(delimiter, decimal, quoting, title):
    rows = [line.split("\t") for line in write_table(NETWORK).splitlines()]
    for row in rows[1:]:
        row[1:3] = [cell.upper().replace(".", decimal) for cell in row[1:3]]
    rows = [*title, *rows[:2], [], *rows[2:]]
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows(row + [""] * (8 - len(row)) for row in rows)
    return out.getvalue()


def test_our_own_form_keeps_counts_and_quotation_marks():
    assert read_table(write_table(NETWORK), FORMULAS, "w", "") == NETWORK


@pytest.mark.parametrize("title", [[], [["My weights"], []]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("delimiter", "decimal"), ["\t.", "\t,", ";,", ",."])
def test_a_spreadsheets_copy_gives_the_same_weights(delimiter, decimal, quoting, title):
    assert read_table(saved(delimiter, decimal, quoting, title), FORMULAS, "w", "") == NETWORK


def test_a_count_may_have_a_point_but_no_thousands():
    text = write_table(NETWORK)
    assert "\t12\t7\t" in text
    assert read_table(text.replace("\t12\t7\t", "\t12.0\t7.0\t"), FORMULAS, "w", "") == NETWORK
    with pytest.raises(ModelError, match="Write plain numbers"):
        read_table(text.replace("\t12\t", "\t1.200\t"), FORMULAS, "w", "")


def test_a_number_that_the_spreadsheet_misread_is_named():
    with pytest.raises(ModelError, match=r"line 2: .* for thousands\. Open the original"):
        read_table(write_table(NETWORK).replace("1.5", "1.500.000"), FORMULAS, "w", "Discard.")
