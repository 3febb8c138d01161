"""Runs the sh and python blocks of each page, in order, in a folder with a copy of the examples."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, without_torch

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```\n(?:\n```output\n(.*?)^```)?", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")


def steps(page):
    """Each shell block by itself. Python blocks in a row share one interpreter."""
    found = []
    for language, code, output in BLOCK.findall(page.read_text("utf-8")):
        if language == "python" and found and found[-1][0] == language:
            found[-1] = language, found[-1][1] + code, found[-1][2] + output
        else:
            found.append((language, code, output))
    return found


@pytest.mark.parametrize("page", [page for page in PAGES if steps(page)], ids=lambda p: p.name)
def test_examples(page, tmp_path):
    if page.name != "guide.md":  # it must run outside a checkout
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, code, output in steps(page):
        script = tmp_path / f"example.{'sh' if language == 'sh' else 'py'}"
        script.write_text(code, "utf-8")
        runner = ["bash", "-e"] if language == "sh" else [sys.executable]
        plain = {} if re.search(r"mlncoref[ .](tune|knowledge train)", code) else without_torch()
        done = subprocess.run(
            [*runner, script],
            cwd=tmp_path,
            env={**os.environ, **plain, "PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        printed = iter(done.stdout.splitlines())
        assert all(line in printed for line in output.splitlines() if line != "…"), done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    for name, anchor in LINK.findall(prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{name}#{anchor}"
