"""A cast and pins hold whatever the scorer says."""

import pickle
import random
import warnings

import pytest

import mlncoref
from mlncoref.formulas import PREDICATES
from mlncoref.incremental import outcome
from mlncoref.incremental.engine import Settings
from mlncoref.incremental.stated.files import read_stated

HEADER = "doc_key\tmention\tother\trelation\n"
MEN = "Der Lotse traf den Koch. Er lachte. Seine Frau winkte. Dann ging sie."
LOTSE, KOCH, ER, SEINE, SIE = map(MEN.index, ["Der", "den", "Er", "Seine", "sie"])
INN = (
    "Abel Hradscheck schloss den Laden. Frau Hradscheck schlief. Der Wirt weckte Ursel. "
    "Ein Wirt schläft nie. Ursels Bruder dankte dem Wirte. Dann kam Karl Hradscheck."
)
CAST = "Abel Hradscheck\tHradscheck\tder Wirt\nUrsel\tFrau Hradscheck\n"


def pins(*rows):
    return HEADER + "".join(f"test\t{a}\t{b}\t{relation}\n" for a, b, relation in rows)


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def never(question):
    return [0.0] * len(question.options) + [1.0]


@pytest.fixture
def read(tmp_path):
    def of(cast="", pins="", encoding="utf-8"):
        paths = [tmp_path / "cast.tsv", tmp_path / "pins.tsv"]
        for path, text in zip(paths, (cast, pins), strict=True):
            path.write_bytes(text.encode(encoding))
        return read_stated(paths[0] if cast else None, paths[1] if pins else None)

    return of


@pytest.fixture
def resolve(read, stored_parse):
    def of(text, scorer=never, **files):
        return outcome.resolve(stored_parse(text), scorer, Settings(stated=read(**files)))

    return of


def test_a_cast_joins_its_aliases_in_any_case_and_no_namesake(resolve):
    result = resolve(INN, cast=CAST)
    assert chains(result) == [
        ["Abel Hradscheck", "Der Wirt", "dem Wirte"],
        ["Frau Hradscheck", "Ursel", "Ursels"],
    ]
    assert [entity.name for entity in result.entities] == ["Abel Hradscheck", "Ursel"]
    assert result.decisions[0].candidates[0].reasons[0].note == "cast.tsv, line 1"


def test_a_wife_is_not_the_casts_surname(resolve):
    assert chains(resolve(INN, cast="Hradscheck\tAbel\tWirt\n"))[0][1] == "Der Wirt"


@pytest.mark.parametrize("seed", range(12))
def test_they_hold_against_any_scorer(resolve, seed):
    generator = random.Random(seed)

    def score(question):
        return [generator.random() for _ in question.options] + [0.1]

    score.predicates = frozenset(PREDICATES)
    rows = [(ER, LOTSE, "different"), (SEINE, LOTSE, "same")]
    (lotse,) = (c for c in chains(resolve(MEN, score, pins=pins(*rows))) if "Der Lotse" in c)
    assert "Seine" in lotse
    assert "Er" not in lotse
    (abel,) = (c for c in chains(resolve(INN, score, cast=CAST)) if "Abel Hradscheck" in c)
    assert "dem Wirte" in abel
    assert not {"Ursel", "Frau Hradscheck"} & set(abel)


@pytest.mark.parametrize("man", [LOTSE, KOCH])
def test_what_follows_is_decided_in_the_light_of_a_pin(tmp_path, stored_parse, man):
    (tmp_path / "pins.tsv").write_text(pins((ER, man, "same")))
    resolver = pickle.loads(pickle.dumps(mlncoref.load("de-fast", pins=tmp_path / "pins.tsv")))
    chain = resolver.resolve_document(stored_parse(MEN), own_parse=True).chains[0]
    assert [mention.char_start for mention in chain.mentions] == [man, ER, SEINE]
    assert resolver.fingerprint != mlncoref.load("de-fast").fingerprint
    with pytest.warns(mlncoref.MlncorefWarning, match="line 2: there is no document 'test'"):
        resolver.warn_of_unused_pins(["other"])
    with pytest.raises(mlncoref.UsageError, match="stream cannot keep the pins"):
        resolver.stream()


def test_of_two_mentions_that_start_together_agreement_or_the_end_picks_one(resolve):
    assert chains(resolve(MEN, pins=pins((SIE, SEINE, "same")))) == [["Seine Frau", "sie"]]
    exact = f"{HEADER[:-1]}\tother_end\ntest\t{SIE}\t{SEINE}\tsame\t{SEINE + 5}\n"
    assert chains(resolve(MEN, pins=exact)) == [["Seine", "sie"]]


def test_a_pin_for_another_document_is_left_alone(resolve):
    with warnings.catch_warnings(action="error"):
        assert not resolve(MEN, pins=f"{HEADER}other\t{ER}\t{KOCH}\tsame\n").chains


def test_what_matches_nothing_is_named_with_its_line(resolve):
    with pytest.warns(mlncoref.MlncorefWarning, match=r"pins.tsv, line 2: no mention starts at 4 "):
        resolve(MEN, pins=pins((ER, 4, "same")))
    with pytest.warns(mlncoref.MlncorefWarning, match=r"cast.tsv, line 2 \(Kapitän\): no mention"):
        resolve(MEN, cast="Lotse\nKapitän\n")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"pins": pins((KOCH, LOTSE, "different"), (ER, KOCH, "same"), (ER, LOTSE, "same"))},
            "line 2: the pin contradicts line 3 and line 4",
        ),
        (
            {"pins": pins((ER, KOCH, "same"), (ER, LOTSE, "same")), "cast": "Lotse\nKoch\n"},
            r"line 3: the pin contradicts line 2 and cast.tsv, line 1 \(Lotse\) and cast",
        ),
        ({"cast": "Lotse\tder Alte\nKoch\tAlte\n"}, "line 2: 'Alte' names the entity of line 1"),
        ({"pins": pins((ER, KOCH, "gleich"))}, "line 2: the relation is 'gleich'"),
        ({"pins": pins(("Er", KOCH, "same"))}, "line 2: mention is 'Er'"),
        ({"pins": pins(("12.000", KOCH, "same"))}, "line 2: mention is '12.000'"),
        ({"pins": "test\t1\t2\tsame\n"}, "line 1: no column doc_key"),
    ],
)
def test_refusals(resolve, files, message):
    with pytest.raises(mlncoref.InputError, match=message):
        resolve(MEN, **files)


@pytest.mark.parametrize(
    "cast",
    [
        "Jörg Roth\tJörg\tder Wirt\nAnna\n",
        "Figuren\r\n\r\nName;Alias 1;Alias 2\r\nJörg Roth;Jörg;der Wirt\r\n;;\r\nAnna;;\r\n",
        "Jörg Roth, Jörg, der Wirt\nAnna\n",
        "Jörg Roth\tJörg, der Wirt\nAnna\n",
        "Jo\u0308rg\u00a0Roth\t\x1b[32mJörg\x1b[0m\tder  Wirt\nAn\u00adna\n",
        'Jörg Roth;"Jörg\nder Wirt"\nAnna;\n',
        "Aliases\tName\nJörg, der Wirt\tJörg Roth\n\tAnna\n",
        ",name,aliases\n0,Jörg Roth,Jörg,der Wirt\n,name,aliases\n1,Anna\n",
        "Name;Rufname;Rolle\nJörg Roth;Jörg;der Wirt\nAnna\n",
        "```tsv\nJörg Roth\tJörg\tder Wirt\nAnna\n```\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_cast_as_users_save_it(read, cast, encoding):
    roles = [role[1:] for role in read(cast=cast, encoding=encoding).cast]
    assert roles == [("Jörg Roth", ("Jörg", "der Wirt")), ("Anna", ())]


def test_a_cast_names_the_columns_that_it_leaves_out(read):
    with pytest.warns(mlncoref.MlncorefWarning, match="not read: 'Nr', 'Bemerkung'"):
        cast = read(cast="Nr;Name;Alias;Bemerkung\n1;Roth;Jörg;geprüft\n2;Anna;;geprüft\n").cast
    assert [role[1:] for role in cast] == [("Roth", ("Jörg",)), ("Anna", ())]


def test_a_workbook_is_refused_with_a_remedy(tmp_path):
    (path := tmp_path / "cast.xlsx").write_bytes(b"PK\x03\x04")
    with pytest.raises(mlncoref.InputError, match="Save the sheet as CSV"):
        read_stated(path, None)


@pytest.mark.parametrize("offset", ["12.016", "12,016", "12\u00a0016", "12'016"])
def test_pins_with_grouped_digits(read, offset):
    text = f"```\nDoc Key\tmention\tother\trelation\na\t{offset}\t7\tsame\n```\n"
    assert [pin[1:] for pin in read(pins=text).pins] == [("a", (12016, -1), (7, -1), True)]


@pytest.mark.parametrize(("key", "file"), [("Bär", "Ba\u0308r"), ("Ba\u0308r", "Bär")])
@pytest.mark.filterwarnings("error")
def test_a_key_matches_with_composed_or_decomposed_umlauts(read, key, file):
    stated = read(pins=f"{HEADER}{key}\t3\t7\tsame\n")
    assert len(stated.pins_of(file)) == 1
    stated.warn_of_unused_pins([file])


def test_pins_as_users_save_them(read):
    (pin,) = read(pins="Korrekturen\n\nRelation;Doc_Key;Mention;Other\n Same ;a;3.0;7\n;;;\n").pins
    assert (
        pin[1:] == read(pins=HEADER + "a\t3\t7\tsame").pins[0][1:] == ("a", (3, -1), (7, -1), True)
    )
