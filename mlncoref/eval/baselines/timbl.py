"""The memory-based baseline: real TiMBL, with one classifier for each type of pronoun."""

import importlib.util
import tempfile
from collections.abc import Mapping
from pathlib import Path

from mlncoref.errors import ModelError
from mlncoref.eval.baselines import features, rules
from mlncoref.eval.baselines.features import Examples, Vector
from mlncoref.formulas.instances import Instances
from mlncoref.incremental.question import Question

NEIGHBOURS = 7
MISSING = (
    "The TiMBL baseline needs the optional package python3-timbl. "
    "Install it with: pip install 'mlncoref[timbl]'"
)


def is_installed() -> bool:
    return importlib.util.find_spec("timblapi") is not None


class Classifier:
    """IB1 with the overlap metric and gain ratio weights, which are TiMBL's defaults."""

    def __init__(self, examples: Examples) -> None:
        import timblapi  # the `timbl` wrapper around it prints

        # TiMBL prints a warning for a feature with one value, so it is shown none.
        columns = enumerate(zip(*examples.vectors, strict=True))
        self._varying = [n for n, values in columns if len(set(values)) > 1]
        self._shares: dict[str, float] = {}
        self.api = timblapi.TimblAPI(f"-F Tabbed -k {NEIGHBOURS} +vS +vdb +vdi", "")
        lines = (
            f"{self._line(vector)}\t{label}\n" for vector, label in zip(*examples, strict=True)
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pairs.train")
            path.write_text("".join(lines), "utf-8")
            if not self.api.learn(str(path)):
                raise ModelError("TiMBL could not learn from this corpus. Leave that baseline out.")

    def _line(self, vector: Vector) -> str:
        return "\t".join(vector[n] for n in self._varying)

    def share(self, vector: Vector) -> float:
        """The share of antecedents among the nearest neighbours."""
        if (line := self._line(vector)) not in self._shares:
            done, _, votes, _ = self.api.classify3(f"{line}\t?", True, 0)
            if not done:
                raise ModelError("TiMBL could not classify a pair. Leave that baseline out.")
            self._shares[line] = votes.get("True", 0.0)
        return self._shares[line]


class Timbl:
    """Takes the candidate that is likeliest by its neighbours; of equals, the nearest.

    A type of pronoun without both kinds of example goes to the most recent candidate.
    """

    def __init__(self, examples: Mapping[str, Examples]) -> None:
        self._evidence = Instances(features.formulas(), {})
        self._classifiers = {
            name: Classifier(own) for name, own in examples.items() if not all(own.labels)
        }

    def __call__(self, question: Question) -> list[float]:
        instance = self._evidence.build(question)
        classifier = self._classifiers.get(features.type_of(instance))
        if classifier is None:
            return rules.most_recent(question)
        shares = list(map(classifier.share, features.vectors(instance)))
        return rules.answer(question, question.options[shares.index(max(shares))])
