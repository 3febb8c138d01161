"""Importing pracmln 1.2.0, which takes some repairs for the length of the import."""

import _thread
import importlib
import io
import logging
import signal
import sys
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from mlncoref.errors import PipelineError

_MISSING = object()
_WINDOWS = {
    "pracmln.mlnlearn": ("MLNLearn", "QUERY_PREDS", "EVIDENCE_PREDS"),
    "pracmln.mlnquery": ("MLNQuery",),
}
_LINUX_SIGNALS = ("SIGCLD", "SIGPOLL", "SIGPWR", "SIGRTMIN", "SIGRTMAX")


@contextmanager
def _repairs() -> Iterator[None]:
    # Its two windows need Tk.
    for name, attributes in _WINDOWS.items():
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(dict.fromkeys(attributes))
    # dnutils calls _set_sentinel: gone in 3.13, and before that it makes this thread unjoinable.
    sentinel = vars(_thread).get("_set_sentinel", _MISSING)
    vars(_thread)["_set_sentinel"] = _thread.allocate_lock
    # dnutils also reads the names of signals that only Linux has.
    lacking = [name for name in _LINUX_SIGNALS if not hasattr(signal, name)]
    vars(signal).update(dict.fromkeys(lacking))
    # It logs that a solver which we do not use is missing.
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    # And it reads sys.stdout.buffer, which a notebook's stream lacks.
    stdout = sys.stdout if hasattr(sys.stdout, "buffer") else io.TextIOWrapper(io.BytesIO())
    try:
        with warnings.catch_warnings(), redirect_stdout(stdout):
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(disabled)
        for name in _WINDOWS:
            del sys.modules[name]
        for name in lacking:
            delattr(signal, name)
        if sentinel is _MISSING:
            del vars(_thread)["_set_sentinel"]
        else:
            vars(_thread)["_set_sentinel"] = sentinel


def _imported(module: str) -> Any:
    try:
        if "pracmln" not in sys.modules:
            with _repairs():
                importlib.import_module("pracmln")
        return importlib.import_module(f"pracmln.{module}")
    except ImportError as error:
        raise PipelineError(
            f"pracmln cannot be imported ({error}). Run: pip install pracmln==1.2.0"
        ) from error


MLN: Any = _imported("mln.base").MLN
MRF: Any = _imported("mln.mrf").MRF
Database: Any = _imported("mln.database").Database
predicates: Any = _imported("mln.mlnpreds")
Logic: Any = _imported("logic.common").Logic
FirstOrderLogic: Any = _imported("logic.fol").FirstOrderLogic
Unsatisfiable: Any = _imported("mln.errors").SatisfiabilityException
SciPyOpt: Any = _imported("mln.learning.optimize").SciPyOpt
DCLL: Any = _imported("mln.learning.cll").DCLL
EnumerationAsk: Any = _imported("mln.inference.exact").EnumerationAsk
