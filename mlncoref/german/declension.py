"""German word forms. Every function answers None where the rules leave room for doubt.

A `slot` is the column of a declension table: "m", "f", "n", or "p" for the plural.
"""

import re

from mlncoref.german.lexicon.words import noun_gender

CASES = "ngda"
DATIVE_PREPOSITION = re.compile(
    "ab|an|auf|aus|außer|bei|gegenüber|hinter|in|mit|nach|neben|samt|seit|über|unter|von|vor|zu|"
    "zwischen",
    re.IGNORECASE,
)
CONTRACTIONS = {
    ("an", "dem"): "am",
    ("bei", "dem"): "beim",
    ("in", "dem"): "im",
    ("von", "dem"): "vom",
    ("zu", "dem"): "zum",
    ("zu", "der"): "zur",
    ("an", "das"): "ans",
    ("in", "das"): "ins",
}

_STRONG = {
    "m": ("er", "es", "em", "en"),
    "f": ("e", "er", "er", "e"),
    "n": ("es", "es", "em", "es"),
    "p": ("e", "er", "en", "e"),
}


def _ending_in(words: str) -> re.Pattern[str]:
    """Matches these words, and the compounds that end in one."""
    return re.compile(f"(?:{'|'.join(words.split())})$", re.IGNORECASE)


# Masculine nouns that take -(e)n in every case but the nominative singular.
_WEAK = _ending_in(
    "mensch held graf fürst prinz bär narr bauer nachbar herr hirt christ kamerad spatz ochs "
    "soldat kandidat diplomat demokrat bürokrat aristokrat automat advokat pirat akrobat prälat "
    "kroat pilot patriot idiot despot prophet poet athlet planet komet architekt präfekt satellit "
    "favorit bandit jesuit eremit chirurg monarch patriarch philosoph graph ökonom astronom "
    "agronom gastronom naut therapeut doktorand konfirmand proband vagabund rebell tyrann veteran "
    "katholik dämon barbar husar zar rekrut kadett bursch gesell vorfahr gymnasiast "
    "präsident student patient assistent agent dirigent konkurrent produzent referent dozent "
    "klient absolvent korrespondent konsument interessent abonnent regent kontrahent rezensent "
    "demonstrant lieferant migrant praktikant kommandant mandant passant elefant diamant "
    "fabrikant intendant musikant informant repräsentant adjutant sergeant aspirant spekulant "
    "[a-zäöü]{2}[^e]ist"
)
# Both weak and strong nouns end like this: der Laborant, but der Proviant.
_MAYBE_WEAK = _ending_in("[ae]nt [^aeou]at [^o]ot [^e]it [^e]ist et ekt nom urg oph bub pfau mohr")
_STRONG_AFTER_ALL = _ending_in(
    "rat monat salat senat apparat moment kontinent akzent leutnant kredit profit appetit zwist "
    "brot defekt effekt aspekt respekt dialekt"
)
_PLURAL_IN_N = _ending_in("vetter bayer pommer muskel stachel pantoffel")
_NO_UMLAUT = str.maketrans("äöüÄÖÜ", "aouAOU")
_STRONG_IN_E = _ending_in(
    "käse ee charme code ice file style release update upgrade cache mode base line take "
    "trade score"
)
_GENITIVE_IN_NS = _ending_in("name gedanke wille glaube buchstabe friede funke same")
# Weak nouns in -e that can be told from a strong noun in -en when they stand in another case.
_WEAK_IN_E = _ending_in(
    "junge knabe lotse matrose kollege kunde bote zeuge experte neffe gatte genosse geselle erbe "
    "bursche riese sklave hirte pate laie insasse gehilfe gefährte komplize rivale schütze "
    "löwe affe hase rabe ochse falke bulle loge goge franzose russe pole türke grieche chinese "
    "brite däne schwede jude sachse schwabe beamte"
)
_STRONG_IN_EN = _ending_in(
    "wagen garten laden boden hafen ofen kuchen schaden faden magen kasten rücken knochen regen "
    "morgen schatten brunnen balken besen bogen kragen rasen reifen haken schlitten streifen "
    "posten rahmen daumen ballen haufen graben karren knoten tropfen braten"
)
_GENITIVE_IN_ES = _ending_in(
    "mann kind land hund freund feind sohn arzt gast wirt knecht volk dorf buch pferd schiff weib "
    "wald berg tag jahr bild amt rat staat bund baum wolf kampf krieg weg geist gott"
)
# Nouns made from adjectives and participles change their ending with the determiner.
_ADJECTIVAL = _ending_in(
    "^alt ^klein ^lieb ^groß ^blind ^krank ^tot ^arm ^reich ^weis ^heilig ^schön ^grün ^link "
    "^schwarz ^weiß ^blond ^dick ^neu ^ander ^inner ^äußer ^ganz ^gut ^bös ^süß ^best ^nächst "
    "^erst ^zweit ^dritt ^letzt ^liebst ältest jüngst fremd deutsch beamt verwandt bekannt los "
    "liberal konservativ kriminell intellektuell oberst ..end ..ig ..lich ..isch iert "
    "(?:ge|ver|be|er|ent)[a-zäöüß]{2,}(?:[^aeiour]t|[dnt]et|en) vertraut gelehrt"
)


def masculine_or_neuter(lemma: str, guess: str) -> str | None:
    """The gender after a determiner such as "dem", where a tagger's `guess` is often wrong."""
    gender = noun_gender(lemma) or guess
    return gender if gender in ("m", "n") else None


def strong_ending(slot: str, case: str) -> str:
    """The ending of "dieser"."""
    return _STRONG[slot][CASES.index(case)]


def mixed_ending(slot: str, case: str) -> str:
    """The ending of "ein" and "sein"."""
    return "" if (slot, case) in {("m", "n"), ("n", "n"), ("n", "a")} else strong_ending(slot, case)


def weak_ending(slot: str, case: str) -> str:
    """The ending of an adjective after the definite article."""
    return "e" if slot != "p" and (case == "n" or (case == "a" and slot != "m")) else "en"


def article(slot: str, case: str) -> str:
    """The definite article."""
    ending = strong_ending(slot, case)
    return "die" if ending == "e" else "das" if ending == "es" and case != "g" else "d" + ending


def adjective(word: str, old: str, new: str) -> str | None:
    """The adjective with the ending `new`, provided that it has the ending `old`."""
    if not word[-1].isalpha() or word[0].isdigit() or word in {"rosa", "lila", "prima", "super"}:
        return word if word.endswith((".", "er", "a")) else _swapped(word, old, new)
    if word[0].isupper() and word.endswith("er"):
        # "Hamburger" never changes; after "ein", "Deutscher" and "Leipziger" look alike.
        return None if old == "er" and word.endswith(("scher", "licher", "iger")) else word
    return _swapped(word, old, new)


def _swapped(word: str, old: str, new: str) -> str | None:
    return word.removesuffix(old) + new if word.endswith(old) else None


def may_be_adjectival(word: str) -> bool:
    """Whether a noun may decline like an adjective: ein Fremder, der Fremde."""
    stem = re.sub("e[mnrs]?$", "", word)
    return stem != word and bool(_ADJECTIVAL.search(stem))


def may_be_plural(word: str, lemma: str) -> bool:
    """Not "Passagier", which a tagger can take for a genitive plural after "der"."""
    return word != lemma or bool(re.search("(?:[^i]er|el|en|lein|e|s)$", word))


def name_genitive(name: str) -> str | None:
    """Henrikes, Hans'."""
    if not name[-1].isalpha() or name.isupper():
        return None
    return name + ("'" if name.endswith(("s", "ß", "x", "z", "ce")) else "s")


def noun(word: str, lemma: str, slot: str, old: str, new: str) -> str | None:
    """A noun after the definite article, taken from the case `old` to the case `new`."""
    if old == new or slot == "f":
        return word
    if slot == "p":
        return _plural(word, lemma, old, new)
    if {old, new} == ({"d", "a"} if slot == "m" else {"n", "a"}):
        # Only the old dative ending (dem Manne) tells these apart.
        return None if old == "d" and word.endswith("e") else word
    base = _nominative(word, lemma, slot, old)
    return base and _singular(base, slot, new)


def _plural(word: str, lemma: str, old: str, new: str) -> str | None:
    if "d" not in (old, new) or word.endswith("s"):
        return word
    if new == "d":
        if word.endswith("n"):
            return word
        return word + "n" if word.endswith(("e", "er", "el")) else None
    stems = (word[:-1], word[:-2])
    if word.lower().endswith(("innen", "ungen", "frauen", "eltern", "schwestern", "chen")):
        return word
    if any(_WEAK.search(stem) or _WEAK_IN_E.search(stem) for stem in stems):
        return word
    if word.lower().endswith(("kindern", "männern", "leuten")):
        return word[:-1]
    gender = noun_gender(lemma) if lemma and not may_be_adjectival(word) else ""
    if gender == "f" and word in (lemma + "n", lemma + "en"):
        return word
    if gender in ("m", "n") and word == lemma + "n" and lemma.endswith(("er", "el")):
        return None if _PLURAL_IN_N.search(lemma) else lemma
    umlauted = word != word.translate(_NO_UMLAUT) in (lemma + "en", lemma + "ern")
    return word[:-1] if umlauted else None


def _nominative(word: str, lemma: str, slot: str, case: str) -> str | None:
    if case == "n" or (case, slot) == ("a", "n"):
        return word
    if slot == "m" and word.endswith("n") and not _STRONG_IN_EN.search(word):
        if _WEAK_IN_E.search(word[:-1]) or _GENITIVE_IN_NS.search(word[:-1]):
            return word[:-1]
        for stem in (word[:-1], word.removesuffix("en")):
            if stem != word and _WEAK.search(stem):
                return stem
        if word.endswith("en") and may_be_adjectival(word):
            return word[:-1]
        if word.endswith(("en", "ern", "arn")):
            return None
    if case == "g":
        return lemma if word in (lemma + "s", lemma + "es") and lemma[-1:] != "e" else None
    if word.endswith("e") and case == "d":
        return None
    if slot == "n" and word.endswith("en") and lemma and len(lemma) < len(word):
        return None  # im Allgemeinen
    if slot == "n" and (word.lower().endswith("herzen") or may_be_adjectival(word)):
        return word if word.endswith("chen") and not word.endswith(("lichen", "schen")) else None
    return word


def _singular(base: str, slot: str, case: str) -> str | None:
    if case == "n" or (case, slot) == ("a", "n"):
        return base
    if slot == "n" and (base.lower().endswith("herz") or may_be_adjectival(base)):
        if not base.endswith("en"):  # das Junge, dem Jungen; but das Verfahren
            return None
    elif slot == "m":
        if base.endswith("e") and not _STRONG_IN_E.search(base):
            return base + ("ns" if case == "g" and _GENITIVE_IN_NS.search(base) else "n")
        if _WEAK.search(base) and not base.lower().endswith(("zwist", "erbauer")):
            if base.endswith("bauer"):  # der Biobauer is weak, der Autobauer is not
                return None
            return base + ("n" if base.lower().endswith(("herr", "bauer", "nachbar")) else "en")
        if _MAYBE_WEAK.search(base) and not _STRONG_AFTER_ALL.search(base):
            return None
    return _strong_genitive(base) if case == "g" else base


def _strong_genitive(base: str) -> str | None:
    if not base[-1].islower():
        return None
    if base.endswith("nis"):
        return base + "ses"
    if re.search("(?:[^a]us|[aeo]s|[^e]is|ex|ce)$", base):  # des Virus, des Busses, des Glases
        return None
    if base.endswith(("s", "ß", "x", "z", "sch", "st")) or _GENITIVE_IN_ES.search(base):
        return base + "es"
    return base + "s"
