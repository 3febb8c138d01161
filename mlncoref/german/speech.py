"""The words that mark speech: verbs of saying, greetings, closings and false labels."""

import re

from mlncoref.german.pronouns import inflected


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SAYING = re.compile(
    "(?:sag|frag|frug|antwort|erwider|entgegn|versetz|ruf|rief|schrei(?!b|t)|schrie(?!b)|sprech"
    "|sprich|sprach|mein|flüster|murmel|brumm|bemerk|erklär|erzähl|beton|bericht|behaupt|warn"
    "|wiederhol|unterbr[aei]ch|bitt|bat|befehl|befahl|seufz|stammel|stotter|knurr|brüll|zisch"
    "|denk|dacht|ergänz|erläuter|bestätig|versicher|klag|jammer|mahn|schimpf|raun|kritisier"
    "|forder|äußer|fortfahr|hinzufüg|hinzusetz|einwend|einwerf|ausruf|zuruf|mitteil|vorschlag)"
    "(?:e?t?e?[nt]?|e?st)"
)
GREETING = re.compile(
    r"(?:hallo|hi|hey|moin(?: moin)?|servus|grüß (?:dich|gott)|gute[nr]? (?:tag|morgen|abend))\b"
)
"""Before a name, and no part of it. Like the next, it is matched in lower case."""
DEAR = re.compile(r"(?:meine? )?(?:sehr )?(?:lieb(?:st)?|geehrt|verehrt|wert)e[rs]?(?= )")
POLITE = frozenset(["Sie", "Ihnen", *map(str.capitalize, inflected("ihr"))])
CLOSING = re.compile(
    r"(?:(?:mit|und|ganz|viele?n?|dank|danke|\w+(?:lich|isch|al)e[nmr]?|(?:best|lieb|schön)e[nmr]?)"
    r" ){0,4}(?:gr[uü](?:ß|ss)(?:en?)?|hochachtung(?:svoll)?|mfg|[lvb]g)(?: aus \w+)?\b"
    r"|(?:herzlichst?|alles (?:liebe|gute)|in liebe|bis (?:bald|dann|morgen)|gez\.?)(?= |$)"
)
SELF_NAMING = re.compile(
    r"\b(?:ich hei(?:ß|ss)e|hei(?:ß|ss)e ich|mein (?:vor)?name (?:ist|lautet)|ich bin"
    r"|ich nenne mich|hier (?:ist|spricht)|(?:nennt|nenn|nennen sie) mich)"
    r"(?: übrigens| einfach| nur)?$"
)
HEADINGS = _words(
    """abschnitt achtung adresse akt an anhang anlage anmerkung aufgabe auftritt aufzug autor
    autorin band beispiel betreff bild buch cc datum ende ergebnis fazit fehler foto hinweis
    info kapitel kontakt lösung merke nachtrag ort personen problem ps quelle scene schritt
    szene tag teil telefon text thema tipp top update von vorhang vorsicht warnung wichtig
    zeit ziel zitat"""
)
"""What stands before a colon or in capitals without naming a speaker."""
STRONG_PAST = _words(
    """bat befahl begann blieb fand fiel frug fuhr gab ging hielt kam lag ließ nahm rief sah saß
    schien schrie schwieg sprach stand trat unterbrach ward zog"""
)
"""Frequent in narration and rare in speech, which "war" is not."""
WEAK_PAST = re.compile(
    "(?<![äöü][hn]n)(?<!hät)(?<!möch)(?<!bit)(?<!soll)(?<!woll)(?<![äöü][ßr])ten?$"
)
CALLS = _words(
    """ach ah ei he hallo hey hi o oh na danke bitte ja nein du ihr gute guten tag morgen abend"""
)
"""What can stand before a vocative without a comma."""
NAME_PARTICLES = _words("von vom van de zu zur der die des und &")


def is_saying(verb: str) -> bool:
    """Whether a verb, as a lemma or a finite form in lower case, introduces speech or thought."""
    return bool(_SAYING.fullmatch(verb))
