"""Learn and infer from exported files with pracmln and nothing of mlncoref.

Usage: alone.py FOLDER [PRIOR_STDEV]. The last line of output is JSON.
"""

import _thread
import json
import sys
import types
from collections import Counter
from pathlib import Path

for name in ("pracmln.mlnlearn", "pracmln.mlnquery"):
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(MLNLearn=0, MLNQuery=0, QUERY_PREDS=0, EVIDENCE_PREDS=0)
_thread._set_sentinel = _thread.allocate_lock

from pracmln import MLN, Database  # noqa: E402
from pracmln.mln.inference.exact import EnumerationAsk  # noqa: E402
from pracmln.mln.learning.cll import DCLL  # noqa: E402

folder = Path(sys.argv[1])


def read(name):
    logic = "FuzzyLogic" if "#fuzzy" in (folder / name).read_text() else "FirstOrderLogic"
    return MLN(logic, "PRACGrammar", str(folder / name))


def weights(mln):
    """Two templates can give the same formula. Its weights then add up."""
    total = Counter()
    for formula in mln.formulas:
        total[str(formula)] += float(formula.weight)
    return total


ours = read("learned.mln")
found = {"size": len(ours.formulas), "ours": weights(ours), "probabilities": []}
for database in Database.load(ours, str(folder / "query.db"))[:8]:
    results = EnumerationAsk(ours.ground(database), ["anaphoric"], cw=True).run().results
    found["probabilities"].append(results)
if len(sys.argv) > 2:
    templates = read("templates.mln")
    databases = Database.load(templates, str(folder / "train.db"))
    stdev = float(sys.argv[2])
    found["theirs"] = weights(
        templates.learn(databases, DCLL, qpreds=["anaphoric"], prior_stdev=stdev, gtol=1e-7)
    )
assert "mlncoref" not in sys.modules
print("\n" + json.dumps(found))
