"""The corpora known by name: their files, what they annotate, their splits and their terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from mlncoref.corpora import splits
from mlncoref.document import KINDS, Coverage, Document, Kind

# A pronoun in no chain mostly refers to a thing, so none of them is a negative example.
PEOPLE_ONLY = Coverage(complete=frozenset(), partial=frozenset(KINDS), people_only=True)


def _as_it_is(document: Document) -> Document:
    return document


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str
    title: str
    formats: tuple[str, ...]  # best first: of a folder's files, one format is read
    split: splits.Rule = splits.USUAL
    evaluation_split: str = "dev"  # the one to measure on unless the user names another
    language: str = "de"
    licence: str = ""
    home: str = ""
    licensed: bool = False  # whether it takes an agreement to get a copy
    folders: tuple[str, ...] = ()  # under MLNCOREF_DATA, its folder's name holds one of these
    prefer: tuple[str, ...] = ()  # patterns of paths, best first, where the same texts come twice
    adapt: Callable[[Document], Document] = _as_it_is


def _coverage(*, partial: tuple[Kind, ...]) -> Coverage:
    return Coverage(frozenset(KINDS) - {*partial, "adverb"}, frozenset(partial))


def _tuebadz(document: Document) -> Document:
    return replace(document, coverage=_coverage(partial=("reflexive",)))


def _gerdracor(document: Document) -> Document:
    coverage = _coverage(partial=("relative", "demonstrative", "reflexive"))
    return replace(document, key=document.key.partition(".")[0], coverage=coverage)


def _pcc(document: Document) -> Document:
    return replace(document, coverage=Coverage(frozenset(KINDS) - {"relative", "reflexive"}))


def _parcorfull(document: Document) -> Document:
    """The talks leave many pronouns out. No part chains speakers as a rule."""
    if document.key.startswith("news/"):
        coverage = _coverage(partial=("reflexive", "speaker", "name", "noun"))
    else:
        coverage = Coverage(frozenset({"es"}), frozenset(KINDS) - {"es"})
    return replace(document, coverage=coverage)


def _litbank(document: Document) -> Document:
    return replace(document, key=document.key.removesuffix("_brat"), coverage=PEOPLE_ONLY)


def _any(name: str, title: str, format_name: str) -> Corpus:
    return Corpus(name, f"any {title} files", (format_name,), evaluation_split="all")


CORPORA: Mapping[str, Corpus] = {
    corpus.name: corpus
    for corpus in (
        Corpus(
            "tuebadz",
            "TüBa-D/Z",
            ("exportxml", "conll", "jsonl", "conllu"),
            splits.by_file_name(splits.tueba),
            "test",
            licence="licensed by the University of Tübingen",
            home="the Seminar für Sprachwissenschaft, https://uni-tuebingen.de",
            licensed=True,
            folders=("tueba", "tüba", "tuba"),
            prefer=("conll2010", "conll2011"),
            adapt=_tuebadz,
        ),
        Corpus(
            "sample",
            "the example treebank (model-labelled)",
            ("exportxml",),
            splits.by_file_name(splits.tueba),
            "test",
            licence="MIT",
            home="the file examples/tuebadz-sample.xml in mlncoref's repository",
            adapt=_tuebadz,
        ),
        Corpus(
            "semeval2010",
            "SemEval-2010 Task 1 (German)",
            ("conll",),
            splits.by_file_name(splits.tueba),
            "test",
            licence="licensed with TüBa-D/Z",
            home="the Seminar für Sprachwissenschaft, https://uni-tuebingen.de",
            licensed=True,
            folders=("semeval",),
            prefer=(r"/de\.[^/]*$",),
        ),
        Corpus(
            "droc",
            "DROC",
            ("tei",),
            splits.dev_keys(
                "Arnim-Bettina-von__Goethes",
                "Bleibtreu,",
                "Dickens,-Charles__Oliver",
                "Fontane-Theodor__Cécile",
                "Kafka,-Franz__Amerika",
                "Mundt,",
                "Spyri,-Johanna__Heidi kann",
                "Willkomm,",
            ),
            licence="CC BY",
            home="https://gitlab2.informatik.uni-wuerzburg.de/kallimachos/DROC-Release",
            folders=("droc",),
        ),
        Corpus(
            "gerdracor",
            "GerDraCor-Coref",
            ("conll",),
            splits.dev_keys("Egmont_", "Gabel_", "Gewaltlosen_", "Quitzows_", "Ueberteufel_"),
            licence="CC0 1.0",
            home="https://github.com/quadrama/gerdracor-coref",
            folders=("gerdracor",),
            prefer=(r"_Act\d+\.part\..*Dirndl", r"_Act\d+\.part\."),
            adapt=_gerdracor,
        ),
        Corpus(
            "pcc",
            "Potsdam Commentary Corpus",
            ("conll", "mmax"),
            splits.dev_keys(""),
            licence="CC BY-NC-SA 4.0",
            home="https://github.com/PeterBourgonje/pcc2.2",
            folders=("pcc", "potsdam"),
            prefer=(r"/maz-\d+\.", "no-singletons"),
            adapt=_pcc,
        ),
        Corpus(
            "parcorfull",
            "ParCorFull (German)",
            ("mmax",),
            splits.dev_keys("news/", "TED/004_", "TED/010_", "DiscoMT/005_", "DiscoMT/011_"),
            licence="non-commercial",
            home="https://github.com/chardmeier/parcor-full",
            folders=("parcor",),
            prefer=("/DE/",),
            adapt=_parcorfull,
        ),
        Corpus(
            "modern",
            "modern German texts (model-labelled)",
            ("inline",),
            splits.every_tenth,
            licence="MIT",
            home="the folder data/modern in mlncoref's repository",
            folders=("modern",),
        ),
        Corpus(
            "real",
            "real German texts (model-labelled)",
            (),
            licence="CC BY-SA 4.0",
            home="the sources that data/real/README.md names",
            folders=("raw",),
        ),
        Corpus(
            "gum",
            "GUM",
            ("conllu",),
            evaluation_split="test",
            language="en",
            licence="CC BY-NC-SA 4.0",
            home="https://github.com/UniversalDependencies/UD_English-GUM",
            folders=("gum",),
            prefer=(r"en_gum-ud-\w+\.conllu",),
        ),
        Corpus(
            "litbank",
            "LitBank",
            ("conll",),
            splits.by_hash(dev=0.1, test=0.2),
            "test",
            "en",
            licence="CC BY 4.0",
            home="https://github.com/dbamman/litbank",
            folders=("litbank",),
            adapt=_litbank,
        ),
        Corpus(
            "craft",
            "CRAFT",
            ("knowtator",),
            splits.by_hash(dev=0.12, test=0.28),
            "test",
            "en",
            licence="CC BY 3.0",
            home="https://github.com/UCDenver-ccp/CRAFT",
            folders=("craft",),
            prefer=("coreference-annotation",),
        ),
        Corpus(
            "ontonotes",
            "OntoNotes 5 (CoNLL-2012, English)",
            ("conll", "jsonl"),
            evaluation_split="test",
            language="en",
            licence="licensed by the Linguistic Data Consortium",
            home="https://catalog.ldc.upenn.edu/LDC2013T19",
            licensed=True,
            folders=("ontonotes", "conll-2012", "conll2012"),
            prefer=(r"english.*v4_gold_conll", "gold_conll", r"english\.jsonlines"),
        ),
        Corpus(
            "i2b2",
            "i2b2/VA 2011",
            ("i2b2",),
            splits.i2b2,
            "test",
            "en",
            licence="licensed under a data use agreement",
            home="the n2c2 data portal of Harvard Medical School, https://n2c2.dbmi.hms.harvard.edu",
            licensed=True,
            folders=("i2b2", "n2c2"),
        ),
        _any("conll", "CoNLL-2012, CoNLL-2010 or CorZu", "conll"),
        _any("conllu", "CorefUD", "conllu"),
        _any("jsonl", "jsonlines", "jsonl"),
        _any("webanno", "WebAnno TSV 3", "webanno"),
        _any("exportxml", "ExportXMLv2", "exportxml"),
        _any("mmax", "MMAX2", "mmax"),
        _any("inline", "inline", "inline"),
    )
}
ALIASES = {"conll2012": "conll", "corefud": "conllu", "jsonlines": "jsonl", "parzu": "conll"}
