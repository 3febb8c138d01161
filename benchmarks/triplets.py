"""CPU time to load a million triplets: `python benchmarks/triplets.py`.

It fails if loading takes more than 40 times as long as splitting the same lines into cells.
"""

import random
import string
import sys
import tempfile
import time
from pathlib import Path

from mlncoref.knowledge.evidence import Knowledge

TRIPLETS, WORDS = 1_000_000, 200_000
RELATIONS = ("IsA", "CapableOf", "UsedFor", "PartOf", "HasProperty")
MOST = 40


def main() -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase + "äöü", k=9)) for _ in range(WORDS)]
    words[::3] = [f"{word} {word[:4]}" for word in words[::3]]
    columns = (chance.choices(values, k=TRIPLETS) for values in (words, RELATIONS, words))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "triplets.tsv")
        path.write_text("\n".join(map("\t".join, zip(*columns, strict=True))), "utf-8")
        start = time.process_time()
        with path.open(encoding="utf-8") as lines:
            cells = sum(len(line.split("\t")) for line in lines)
        split = time.process_time()
        knowledge = Knowledge.load([path])
        loaded = time.process_time()
    ratio = (loaded - split) / (split - start)
    print(f"Splitting {cells:,} cells: {split - start:.2f} s")
    print(
        f"Loading {len(knowledge.store):,} triplets: {loaded - split:.1f} s, {ratio:.0f} times that"
    )
    if ratio > MOST:
        sys.exit(f"That is more than {MOST} times.")


if __name__ == "__main__":
    main()
