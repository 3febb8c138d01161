"""Run the chosen parts, store their figures and write the page."""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import machine, page, parts
from mlncoref.errors import MlncorefError
from mlncoref.files import write_text
from mlncoref.version import __version__

SHORT = ("speed", "hard", "jobs")
GROUPS = {"short": SHORT, "all": tuple(parts.PARTS), "page": ()}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description="Measure, and write docs/performance.md. Other parts keep their figures.",
    )
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"{', '.join(parts.PARTS)}; or short ({', '.join(SHORT)}: the default), all, or page "
        "(measure nothing).",
    )
    chosen = [
        name for word in parser.parse_args().parts or SHORT for name in GROUPS.get(word, [word])
    ]
    if unknown := set(chosen) - set(parts.PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
    for name in chosen:
        started = time.monotonic()
        figures = _measure(name)
        stored = page.stored()
        stored["parts"][name] = figures
        write_text(page.FIGURES, json.dumps(stored, indent=1, sort_keys=True) + "\n")
        print(f"{name} took {time.monotonic() - started:.0f} s: {figures}", file=sys.stderr)
    write_text(page.PAGE, page.render(page.stored()["parts"]))


def _measure(name: str) -> page.Figures:
    """In a fresh process, since a child's peak memory starts from its parent's."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        before = os.getloadavg()[0]
        figures = pool.submit(parts.PARTS[name], Path(scratch)).result()
    load = max(before, os.getloadavg()[0])
    return {**figures, "version": __version__, "machine": machine.describe(), "load": load}


if __name__ == "__main__":
    try:
        main()
    except MlncorefError as error:
        sys.exit(f"Error: {error}")
