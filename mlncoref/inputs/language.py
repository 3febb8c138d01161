"""Telling text that is plainly not German. In doubt, a text is German."""

import re
from collections import Counter

from mlncoref.errors import InputError


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GERMAN = _words(
    "aber als auch auf aus bei das dass daß dem den der des die doch du durch ein eine einem "
    "einen einer er es für haben hat hatte ich ihm ihn ihnen ihr ihre im ist kein mit nach nicht "
    "noch nur oder sagte sein seine sich sie sind über und uns vom von vor war wenn werden wie "
    "wir wird wurde zu zum zur"
)
# Frequent words that are not German, then the German ones that the language has too.
_OTHERS = {
    name: (_words(own), _GERMAN - _words(shared))
    for name, own, shared in (
        (
            "English",
            "the of and to is it he she they that with for his this from were have has had not "
            "but you are be by at on as we their which would been him its there when who said",
            "die hat war den",
        ),
        (
            "French",
            "le la les de et un une est il elle ils que qui dans pour pas sur avec ne au aux ce "
            "cette son ses nous vous sont était mais à",
            "des du es sein",
        ),
        (
            "Spanish",
            "el la los las de y un una que en por con para su sus del se no lo al como pero ella "
            "está muy fue",
            "es das",
        ),
        (
            "Italian",
            "il la le lo gli di e è un una che per con non del della si sono ma come nel alla lui "
            "lei era ha",
            "",
        ),
        ("Portuguese", "o os as de e uma que em do com não para se na no por ele ela é foi", "das"),
        (
            "Dutch",
            "de het een en van is dat op te zijn niet met voor hij zij ze ik maar ook naar heeft "
            "wordt aan",
            "die er als der den des doch werden wie",
        ),
        (
            "a Scandinavian language",
            "och og att är det som på en ett et jag jeg han hon hun inte ikke med av af har till",
            "den der dem du er mit",
        ),
        ("Polish", "w z na się nie że jest to do jak ale po przez od jego jej był była", "ich"),
        ("Czech", "se na že v s z do to jako ale jsem byl byla jeho který pro není", "den"),
        ("Turkish", "ve bir bu için ile de çok daha ama gibi olarak değil kadar sonra", "er"),
        ("Latin", "et est non ad cum ut quod qui quae sed sunt esse ex atque enim autem", "es"),
    )
}
_WORD = re.compile(r"[^\W\d_]+")
_SLICES, _SLICE = 8, 1500  # spread over the text, since a German one can open with an abstract
_LAST_LATIN = "\u024f"


def foreign_language(text: str) -> str | None:
    """What the text seems to be, if it is plainly not German."""
    step = max(_SLICE, len(text) // _SLICES)
    sample = " ".join(text[start : start + _SLICE] for start in range(0, len(text), step))
    counts = Counter(_WORD.findall(sample))
    total = counts.total()

    def outweighs(foreign: int, german: frozenset[str]) -> bool:
        return foreign > 25 * sum(n for word, n in counts.items() if word.lower() in german)

    other_script = sum(len(word) * n for word, n in counts.items() if word[0] > _LAST_LATIN)
    letters = sum(len(word) * n for word, n in counts.items())
    if other_script >= max(20, 0.8 * letters) and outweighs(other_script // 10, _GERMAN):
        return "in another script"
    # Lower case only: "The", "La" and "De" are parts of names.
    seen = {name: own & counts.keys() for name, (own, _) in _OTHERS.items()}
    name = max(seen, key=lambda name: sum(counts[word] for word in seen[name]))
    found = sum(counts[word] for word in seen[name])
    if len(seen[name]) >= 3 and found >= max(4, total / 8) and outweighs(found, _OTHERS[name][1]):
        return name
    return None


def check_german(text: str, name: str) -> None:
    """Refuse a text that is plainly not German."""
    if language := foreign_language(text):
        raise InputError(
            f"{name}: this is not German (it seems to be {language}). "
            "Leave it out, or add --assume-german."
        )
