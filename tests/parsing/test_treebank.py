"""Parses of other schemes in TIGER's labels and shapes."""

from dataclasses import replace

import pytest
from support import ROOT

from mlncoref.corpora.formats import registry as formats
from mlncoref.document import Document
from mlncoref.errors import InputError, MlncorefWarning
from mlncoref.parsing.treebank import own_annotation, to_tiger

DATA = ROOT / "tests" / "corpora" / "data"


def parsed(scheme, words):
    """Each word is form/tag/head/label, with heads counted from 1."""
    rows = [word.split("/") for word in words.split()]
    document = Document.from_words("x", [[row[0] for row in rows]])
    tokens = (
        token._replace(tag=tag, head=int(head) - 1 if int(head) else i, dep=dep)
        for i, (token, (_, tag, head, dep)) in enumerate(zip(document.tokens, rows, strict=True))
    )
    return replace(document, tokens=tuple(tokens), scheme=scheme)


def arcs(document):
    return " ".join(f"{t.dep}>{document.tokens[t.head].text}" for t in document.tokens)


@pytest.mark.parametrize(
    ("tueba", "ud", "tiger"),
    [
        (
            "Lotsin/NN/4/SUBJ Ute/NE/1/APP Lenz/NE/2/APP winkt/VVFIN/0/ROOT ./$./0/ROOT",
            "Lotsin/NN/4/nsubj Ute/NE/1/appos Lenz/NE/2/flat:name winkt/VVFIN/0/root ./$./4/punct",
            "sb>winkt pnc>Lenz nk>Lotsin ROOT>winkt punct>winkt",
        ),
        (
            "Ute/NE/0/ROOT ,/$,/0/ROOT die/ART/4/DET Lotsin/NN/1/APP",
            "Ute/NE/0/root ,/$,/1/punct die/ART/4/det Lotsin/NN/1/appos",
            "ROOT>Ute punct>Ute nk>Lotsin app>Ute",
        ),
        (
            "Er/PPER/2/SUBJ hat/VAFIN/0/ROOT ihr/PPER/6/OBJD am/APPRART/6/PP Kai/NN/4/PN "
            "geholfen/VVPP/2/AUX",
            "Er/PPER/6/nsubj hat/VAFIN/6/aux ihr/PPER/6/iobj am/APPRART/5/case Kai/NN/6/obl "
            "geholfen/VVPP/0/root",
            "sb>hat ROOT>hat da>geholfen mo>geholfen nk>am oc>hat",
        ),
        (
            "Ute/NE/0/ROOT Jörg/NE/1/KON und/KON/2/KON Ida/NE/3/CJ",
            "Ute/NE/0/root Jörg/NE/1/conj und/KON/4/cc Ida/NE/1/conj",
            "ROOT>Ute cj>Ute cd>Jörg cj>und",
        ),
        (
            "Kahn/NN/0/ROOT der/PRELS/4/SUBJ alt/ADJD/4/PRED ist/VAFIN/1/REL",
            "Kahn/NN/0/root der/PDS/3/nsubj alt/ADJD/1/acl ist/VAFIN/3/cop",
            "ROOT>Kahn sb>ist pd>ist rc>Kahn",
        ),
        (
            "Utes/NE/2/GMOD Kahn/NN/0/ROOT aus/APPR/2/PP Holz/NN/3/PN",
            "Utes/NE/2/nmod:poss Kahn/NN/0/root aus/APPR/4/case Holz/NN/2/nmod",
            "ag>Kahn ROOT>Kahn mnr>Kahn nk>aus",
        ),
        (
            "weil/KOUS/5/KONJ er/PPER/5/SUBJ geholt/VVPP/4/AUX worden/VAPP/5/AUX ist/VAFIN/0/ROOT",
            "weil/KOUS/3/mark er/PPER/3/nsubj:pass geholt/VVPP/0/root worden/VAPP/3/aux:pass "
            "ist/VAFIN/3/aux",
            "cp>ist sb>ist oc>worden oc>ist ROOT>ist",
        ),
    ],
    ids=["title", "apposition", "perfect", "coordination", "relative", "attributes", "passive"],
)
def test_both_schemes_give_the_same_tree(tueba, ud, tiger):
    assert arcs(to_tiger(parsed("tueba", tueba))) == tiger
    assert arcs(to_tiger(parsed("ud", ud))) == tiger


@pytest.mark.parametrize("name", ["story.xml", "story.corzu", "story.conll2010", "story.conllu"])
def test_files_keep_their_tokens_and_chains(name):
    [document] = formats.read(DATA / name)
    found = to_tiger(document)
    assert arcs(found).startswith("pnc>Lenz sb>ölt ROOT>ölt nk>Säge oa>ölt punct>ölt sb>glänzt")
    assert (found.words, found.chains, found.scheme) == (document.words, document.chains, "tiger")
    assert to_tiger(found) == found


def test_a_separated_particle_leaves_the_lemma():
    document = parsed("tueba", "Er/PPER/2/subj legt/VVFIN/0/root ab/PTKVZ/2/avz")
    tokens = tuple(t._replace(lemma=t.text.replace("legt", "ablegen")) for t in document.tokens)
    assert to_tiger(replace(document, tokens=tokens)).tokens[1].lemma == "legen"


def test_a_cycle_is_broken():
    assert arcs(to_tiger(parsed("tueba", "Er/PPER/2/subj kam/VVFIN/1/neb"))) == "sb>kam ROOT>kam"


def test_a_file_without_a_parse_takes_only_that_from_the_parser():
    [document] = formats.read(DATA / "story.conll")
    with pytest.raises(InputError, match="no dependency parse"):
        to_tiger(document)
    tokens = tuple(t._replace(tag="XY", head=2, dep="mo", gender="n") for t in document.tokens)
    with pytest.warns(MlncorefWarning, match="1 of 1 documents"):
        [found] = own_annotation([document], lambda _: [replace(document, tokens=tokens)])
    assert found.tokens[0] == document.tokens[0]._replace(head=2, dep="mo", gender="n")
