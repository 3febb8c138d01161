"""This checkout beside an earlier commit, taking turns on each text."""

import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import texts
from benchmarks.page import Figures
from mlncoref.corpora.named import load_corpus
from mlncoref.parsing.annotation import parsed
from mlncoref.parsing.parser import Parser

COMMIT = "95cfea0"

_RESOLVING = """
import json, sys, time, mlncoref
resolvers = {}
for model, text in map(json.loads, sys.stdin):
    if model not in resolvers:
        resolvers[model] = mlncoref.load(model)
        resolvers[model].resolve("Der Lotse kam, und er winkte.")
    started = time.process_time()
    resolvers[model].resolve(text)
    print(time.process_time() - started, flush=True)
"""
_LEARNING = """
import contextlib, os, tempfile, time
from mlncoref.cli import cli
with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(open(os.devnull, "w")):
    arguments = "-q train --corpus droc --formulas tuggener -o".split()
    started = time.process_time()
    cli([*arguments, folder], standalone_mode=False)
print(time.process_time() - started)
"""


def _python(code: str, checkout: Path) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(checkout), "MLNCOREF_DATA": str(texts.data_folder())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def release(scratch: Path) -> Figures:
    """CPU seconds then and now, for resolving with each model and for learning."""
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=texts.ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch, filter="data")
    checkouts = scratch, texts.ROOT
    seconds = {"de": [0.0, 0.0], "de-fast": [0.0, 0.0]}
    with ExitStack() as stack:
        both = [stack.enter_context(_python(_RESOLVING, each)) for each in checkouts]
        for text in (*texts.modern(6_000), *texts.excerpts(6, 1_000)):
            for model, sums in seconds.items():
                for side, process in enumerate(both):
                    assert process.stdin and process.stdout
                    print(json.dumps([model, text]), file=process.stdin, flush=True)
                    sums[side] += float(process.stdout.readline())
    parsed(load_corpus("droc", texts.data_folder() / "de-droc", "all"), "spacy", Parser())  # cached
    learning = [float(_python(_LEARNING, each).communicate()[0]) for each in checkouts]
    return {"commit": COMMIT, "resolving": seconds, "learning": learning}
