"""Measure the figures of docs/results.md, and write the page.

    python scripts/results.py               everything
    python scripts/results.py de de-fast    these parts, then the page
    python scripts/results.py page          the page alone, from the figures in docs/results/

The figures come from the installed `mlncoref` command. The reference folder holds `corpora/` and
the outside scorer in `yardstick/`.
"""

import argparse
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from results_page import page, plot
from results_runs import PARTS, RunError, Runner

from mlncoref.files import write_text

ROOT = Path(__file__).resolve().parent.parent
FORMAT_VERSION = 1


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value


def measure(name: str, reference: Path, folder: Path) -> bool:
    """Run one part. If it fails, its earlier figures stay."""
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            figures = PARTS[name](Runner(reference, Path(scratch)))
        except RunError as error:
            print(f"{name}: FAILED, so its figures were not renewed.\n{error}", file=sys.stderr)
            return False
    figures = {"format_version": FORMAT_VERSION, **_rounded(figures)}
    lines = (
        f"{json.dumps(key)}: {json.dumps(x, ensure_ascii=False)}" for key, x in figures.items()
    )
    write_text(folder / f"{name}.json", "{\n" + ",\n".join(lines) + "\n}\n")
    print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    return True


def stored(folder: Path) -> dict[str, Any]:
    """All the figures in the folder, by the names of their files."""
    found = {path.stem: json.loads(path.read_text("utf-8")) for path in folder.glob("*.json")}
    for name, figures in found.items():
        if figures.get("format_version", 0) > FORMAT_VERSION:
            raise SystemExit(f"{folder / name}.json is in a newer format. Update this script.")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"page, {', '.join(PARTS)}")
    parser.add_argument("--reference", type=Path, default=ROOT.parent / "shared", metavar="FOLDER")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", metavar="FOLDER")
    parser.add_argument("--jobs", type=int, default=2, metavar="N")
    given = parser.parse_args()
    if unknown := sorted(set(given.parts) - {"page", *PARTS}):
        parser.error(f"there is no part {unknown[0]}. Choose from page, {', '.join(PARTS)}.")
    names = [name for name in PARTS if name in given.parts or not given.parts]
    reference, folder = given.reference.resolve(), given.docs / "results"
    if names and not (reference / "corpora").is_dir():
        parser.error(f"{reference} has no folder corpora. Name the right one with --reference.")
    with ThreadPoolExecutor(max(given.jobs, 1)) as pool:
        done = list(pool.map(lambda name: measure(name, reference, folder), names))
    figures = stored(folder)
    write_text(given.docs / "results.md", page(figures))
    if picture := plot(figures):
        write_text(folder / "reliability.svg", picture)
    return 0 if all(done) else 1


if __name__ == "__main__":
    sys.exit(main())
