"""What a command costs, and on what."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from mlncoref.errors import PipelineError


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, its worker processes included
    memory: float  # peak resident GB of its largest process
    refused: bool


def resolve(source: Path, output: Path, *options: object, may_refuse: bool = False) -> Cost:
    """Run `mlncoref resolve` to jsonl, with de-fast unless the options name another model."""
    command = [sys.executable, "-m", "mlncoref", "-q", "resolve", source, "-o", output]
    command += ["--format", "jsonl", "--model", "de-fast", *options]
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(list(map(str, command)), stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.monotonic() - started
        log.seek(0)
        message = log.read()
    if process.returncode and not (may_refuse and "the limit" in message):
        raise PipelineError(f"{source.name} failed with status {process.returncode}: {message}")
    unit = 1 if sys.platform == "darwin" else 1024
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(wall, cpu, usage.ru_maxrss * unit / 1e9, bool(process.returncode))


def describe() -> str:
    info = Path("/proc/cpuinfo")
    facts = info.read_text() if info.exists() else ""
    found = re.search(r"model name\s*: (.*)", facts)
    processor = " ".join(found[1].split()) if found else platform.machine()
    if "avx" in facts:
        processor += " with VNNI" if "vnni" in facts else " without VNNI"
    torch = ", PyTorch installed" if find_spec("torch") else ""
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}{torch}"
