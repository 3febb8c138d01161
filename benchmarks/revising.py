"""What the beam and joining cost, and how whole a novel's main characters come out.

python -m benchmarks.revising [MODEL [NOVEL]], where NOVEL is an id of ELTeC-deu.
"""

import sys
import time
from collections import Counter
from dataclasses import replace

import mlncoref
from benchmarks.texts import data_folder
from mlncoref.incremental import joining, outcome
from mlncoref.inputs import decoding, tei
from mlncoref.mentions.names import name_key


def main_characters(result: mlncoref.Result) -> dict[str, str]:
    """For the three commonest names that stand alone, how many uses their largest chain holds."""
    uses: dict[str, Counter[int]] = {}
    for number, chain in enumerate(result.chains):
        for mention in chain.mentions:
            if mention.kind == "name" and mention.end == mention.start + 1:
                uses.setdefault(name_key(mention.text), Counter())[number] += 1
    names = sorted(uses, key=lambda name: -uses[name].total())[:3]
    return {name: f"{max(uses[name].values())} of {uses[name].total()}" for name in names}


def main(model: str = "de-fast", novel: str = "DEU051") -> None:
    path = next((data_folder() / "de-eltec" / "level1").glob(f"{novel}.xml*"))
    text = tei.read_tei(decoding.read_bytes(path), str(path))[0]
    resolver = mlncoref.load(model, singletons=True)
    resolver.resolve("Der Lotse kam. Er fror.")
    started = time.process_time()
    document = resolver.parser.parse_text(text)
    parsing, seconds = time.process_time() - started, []
    for revising in (False, True):
        scorer, settings = resolver.system()
        if not revising:
            known = scorer.predicates - {joining.EVIDENCE}
            settings = replace(settings, beam=False, predicates=known)
        started = time.process_time()
        result = outcome.resolve(document, scorer, settings)
        seconds.append(parsing + time.process_time() - started)
        print("With" if revising else "Without", "beam and joining:", main_characters(result))
    print(f"{len(document.tokens):,} tokens; they add {seconds[1] / seconds[0] - 1:.1%} CPU time")


if __name__ == "__main__":
    main(*sys.argv[1:])
