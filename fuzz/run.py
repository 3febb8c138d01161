"""Fuzz one reader with atheris. Further arguments go to libFuzzer.

python fuzz/run.py conll -max_total_time=180
python fuzz/run.py conll crash-0123abcd      (replay a finding)
"""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import atheris

PACKAGES = ("corpora", "parsing.treebank", "text")
MODULES = ("inputs.reader", "mln.language.templates", "knowledge.triplets.readers")


def main() -> None:
    # The readers import each other lazily, so all are imported while instrumenting is on.
    with atheris.instrument_imports(include=["mlncoref"]):
        for name in (*PACKAGES, *MODULES):
            module = importlib.import_module(f"mlncoref.{name}")
            for inner in pkgutil.iter_modules(getattr(module, "__path__", ())):
                importlib.import_module(f"{module.__name__}.{inner.name}")
    import targets

    if len(sys.argv) < 2 or sys.argv[1] not in targets.TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(targets.TARGETS)}")
    target, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(targets.seeds(target)):
            Path(folder, str(number)).write_bytes(seed)
            targets.TARGETS[target](seed)  # loading spaCy's tokenizer would count as a slow input
        inputs = [folder] if all(argument.startswith("-") for argument in arguments) else []
        options = ["-max_len=8192", "-timeout=60", *arguments]
        atheris.Setup([sys.argv[0], *options, *inputs], targets.TARGETS[target])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
