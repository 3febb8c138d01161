"""What tests share: the reference data, optional extras and the installed command."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = str(Path(sys.executable).with_name("mlncoref"))


def missing(reason):
    """Skip the test, except in the project's own CI, where everything must be there."""
    if os.environ.get("MLNCOREF_TEST_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def shared(relative=""):
    """A path in the reference data beside the checkout."""
    if not (SHARED / relative).exists():
        missing(f"needs the reference data in ../shared/{relative}")
    return SHARED / relative


def extra(module):
    """A module of an optional extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        missing(f"needs the optional package {module}")


def without_torch():
    """The environment of a plain install: spaCy imports PyTorch if it can, which takes seconds."""
    paths = [str(ROOT / "tests" / "plain_install"), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


def run(*arguments, stdin=b"", env=None, cwd=None):
    """Run the installed command. Its output comes back as text, with line ends untouched."""
    plain = {} if {"tune", "knowledge"} & set(arguments) else without_torch()
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **plain, **(env or {})},
        cwd=cwd,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done
