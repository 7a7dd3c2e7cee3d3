"""Runs the commands of a page of the manual."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.service import ROOT, environment

DOCUMENTED_ADDRESS = "127.0.0.1:8000"


def blocks(page, language, until=None):
    text = (ROOT / page).read_text(encoding="utf-8")
    if until:
        text = text[: text.index(until)]
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def run_page(page, service=None, node=None, until=None):
    """Runs the page's `sh` blocks in order in one shell, and returns what they printed."""
    script = "\n".join(blocks(page, "sh", until))
    assert script, f"{page} has no sh block"
    for program in set(re.findall(r"\b(curl|jq|node|npx) ", script)):
        if not shutil.which(program):
            pytest.skip(f"the page's commands need {program}")
    if node:
        script = script.replace(DOCUMENTED_ADDRESS, node.url.removeprefix("http://"))
    env = environment(**(service.settings if service else {}))
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
    assert done.returncode == 0, f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout
