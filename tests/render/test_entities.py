"""Entities and speech in jsonl, tables, graphs and explanations."""

import csv
import io
import json
from dataclasses import replace

import networkx as nx
import pytest
from render.built import built, scene

from mlncoref.dialects import ENGLISH
from mlncoref.errors import UsageError
from mlncoref.render import explanation, formats, reasons
from mlncoref.results import Candidate, Entity, Reason


def rows(result, name="entities", delimiter=";", **options):
    form = formats.get(name, **options)
    table = (form.header + form.render(result)).removeprefix("\ufeff")
    return list(csv.DictReader(io.StringIO(table), delimiter=delimiter))


def graph(result):
    return nx.read_graphml(io.BytesIO(formats.get("graphml").render(result).encode()))


def test_jsonl():
    row = json.loads(formats.get("jsonl").render(scene()))
    assert len(row["entities"]) == len(row["clusters"])
    assert row["entities"][0] == {
        **{"name": "Anna Voss", "aliases": ["Anna"], "type": "person"},
        **{"gender": "feminine", "number": "singular", "members": [], "member_mentions": []},
    }
    first, second = row["speech"]
    assert (first["char_span"], first["speaker"], first["addressee"]) == ([35, 45], 0, 1)
    assert first["speaker_decision"]["probability"] == 0.9
    assert (second["speaker"], second["speaker_decision"]["antecedent"]["text"]) == (None, "Paul")
    assert [(link["text"], link["basis"]) for link in row["links"]] == [("Anna", "join")]


def test_the_table_of_entities():
    anna, pilot, town = rows(scene())
    assert list(anna.values()) == [
        *("probe", "1", "Anna Voss", "Anna", "person", "feminine", "singular", ""),
        *("3", "2", "0", "1", "1", "1", "1", "4"),
    ]
    assert (pilot["name"], pilot["addressed"], town["type"]) == ("Lotse", "1", "place")
    assert rows(scene(), tabs=True, delimiter="\t") == [anna, pilot, town]


def test_a_dialect_and_kept_columns():
    fields = {"Preis": -1.25, "name": "=A1", "tags": ["ä"]}
    result = built("{1 Der Lotse} kam. {1 Er} fror.")
    result = replace(result, document=replace(result.document, source={"fields": fields}))
    (row,) = rows(result, "csv", ",", dialect=ENGLISH, keep=["Preis", "tags", "leer"])
    assert [row[key] for key in ("probability", "Preis", "tags", "leer")] == [
        *("0.9000", "-1.25", '["ä"]', "")
    ]
    (row,) = rows(result, keep=["Preis", "name"])
    assert (row["name"], row["Preis"], row["input_name"]) == ("Der Lotse", "-1,25", "'=A1")
    assert json.loads(formats.get("jsonl").render(result))["fields"] == fields
    with pytest.raises(UsageError, match="--keep"):
        formats.get("html", keep=["name"])


def test_the_graph():
    found = graph(scene())
    names = dict(found.nodes(data="label"))
    assert list(names.values()) == ["Anna Voss", "Lotse", "Paul"]
    edges = {
        (names[one], names[other]): (edge["appears_with"], edge["speaks_to"], edge["weight"])
        for one, other, edge in found.edges(data=True)
    }
    assert edges == {
        ("Anna Voss", "Lotse"): (1, 1, 2.0),
        ("Lotse", "Anna Voss"): (1, 0, 1.0),
        ("Paul", "Anna Voss"): (1, 1, 2.0),
        ("Anna Voss", "Paul"): (1, 0, 1.0),
    }


def test_a_name_stays_text():
    odd = '=1+1 <b>&"\x00\uffff'
    result = scene()
    result = replace(result, entities=(Entity(odd, (odd,), "person"), *result.entities[1:]))
    assert graph(result).nodes["1"]["label"] == '=1+1 <b>&"\ufffd\ufffd'
    assert rows(result)[0]["name"].startswith("'=1+1")


def test_speakers_and_joins_are_explained():
    lines = "".join(explanation.blocks(scene())).splitlines()
    assert [line for line in lines if line.startswith(("Spe", "Add", "Anna"))] == [
        "Speech in sentence 2: „Komm her“",
        "Speaker → Anna Voss [1], p = 0.900",
        "Addressee → den Lotsen [1], p = 0.900",
        "Speech in sentence 3: „Nein“",
        "Speaker → Paul [3], p = 0.900",
        "Addressee → Anna Voss [1], p = 0.900",
        "Anna (name) → Anna Voss [1], p = 0.900 (two entities joined at the end)",
    ]
    record = explanation.as_dict(scene(), explanation.Choice(frozenset({4})))
    assert (record["speech"], [link["basis"] for link in record["links"]]) == ([], ["join"])
    spoken = explanation.as_dict(scene())["speech"][0]["speaker_decision"]
    assert spoken["candidates"][0]["reasons"][0]["gloss"] == "one sentence back"


def test_a_note_that_formulas_share_is_given_once():
    note = "The encoder gives this entity 93%."
    candidate = Candidate(None, 1, (Reason("a", (), 1.0, note), Reason("b", (), 2.0, note)))
    assert [(line.formula, line.note) for line in reasons.lines(candidate)] == [
        *(("b", note), ("a", ""))
    ]
