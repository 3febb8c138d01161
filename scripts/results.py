"""Measure the figures of docs/results.md and docs/results/, and write those pages.

    python scripts/results.py               what is missing, or is of an earlier shipped model
    python scripts/results.py de-pcc talk   these parts anew; a name may be a beginning
    python scripts/results.py page          the pages alone, from the stored figures

The corpora are looked for under MLNCOREF_DATA. Each part is stored when it is done, so a run that
was stopped goes on where it was.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # as the command does
    os.environ.setdefault(_name, "1")

from results_page import pages, plot  # noqa: E402
from results_runs import PARTS, digest  # noqa: E402

import mlncoref  # noqa: E402
from mlncoref.files import write_text  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
FORMAT_VERSION = 1


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value


def measure(name: str, folder: Path) -> bool:
    """Run one part. If it fails, its earlier figures stay."""
    started = time.process_time()
    try:
        figures = _rounded(PARTS[name]())
    except mlncoref.MlncorefError as error:
        print(f"{name}: FAILED, so its figures were not renewed. {error}", file=sys.stderr)
        return False
    record = {"format_version": FORMAT_VERSION, "release": mlncoref.__version__}
    figures = {**record, "model": digest(name), **figures}
    lines = (
        f"{json.dumps(key)}: {json.dumps(x, ensure_ascii=False)}" for key, x in figures.items()
    )
    write_text(folder / f"{name}.json", "{\n" + ",\n".join(lines) + "\n}\n")
    print(f"{name}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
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
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", metavar="FOLDER")
    given = parser.parse_args()
    folder = given.docs / "results"
    for wanted in set(given.parts) - {"page"}:
        if not any(name.startswith(wanted) for name in PARTS):
            parser.error(f"there is no part {wanted}. Choose from page, {', '.join(PARTS)}.")
    names = [name for name in PARTS if name.startswith(tuple(given.parts))]
    if not given.parts:
        known = {name: figures.get("model", "") for name, figures in stored(folder).items()}
        names = [name for name in PARTS if known.get(name) != digest(name)]
    done = [measure(name, folder) for name in names]
    figures = stored(folder)
    for name, text in pages(figures).items():
        write_text(given.docs / name, text)
    plot(figures, folder / "reliability.svg")
    return 0 if all(done) else 1


if __name__ == "__main__":
    sys.exit(main())
