"""The released Podium, installed from git. Tests get it as the fixture `release`.

release.podium("verify", path)    # the released command line
release.start_node(service)       # a released node on a test's database
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tests.support.service import ROOT, NodeProcess, environment

COMMIT = "5624fcb445bd6ece3e7e2ab9891a100c817d0dbb"
LIBRARIES = ROOT / "requirements" / "release.txt"


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def files(self):
        """The release's examples, docs and tests. Its package is in the environment alone."""
        return self.folder / "files"

    @property
    def program(self):
        return [str(self.folder / "venv" / "bin" / "podium")]

    def environment(self, **settings):
        """Today's code is off the path, and the game "pig" is the one that the release tested."""
        return environment(**settings) | {"PYTHONPATH": str(self.files)}

    def podium(self, *arguments, **settings):
        """Runs the released command line. Pass `**service.settings` to aim it at a service."""
        command, env = [*self.program, *map(str, arguments)], self.environment(**settings)
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=240)

    def start_node(self, service, *arguments, **settings):
        """Does what `service.start_node` does, with the released code."""
        node = NodeProcess(
            env=self.environment(**service.settings | settings),
            log=service.folder / f"node-{len(service.nodes)}.log",
            arguments=arguments,
            program=self.program,
        )
        service.nodes.append(node)
        return node


def history_has_release():
    if not (ROOT / ".git").exists():
        return False
    # Any other failure of git is an error, so that it cannot pass for a reason to skip.
    found = _run("git", "cat-file", "--batch-check", given=COMMIT)
    return not found.endswith("missing\n")


def installed_release():
    """Installs the release once for each Python, in the user's cache folder."""
    recipe = f"{sys.base_prefix} {sys.version} {LIBRARIES.read_text()}"
    name = f"{COMMIT[:7]}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    cache = platformdirs.user_cache_path("podium-tests", ensure_exists=True)
    release = Release(cache / name)
    whole = release.folder / "whole"
    with (cache / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not whole.exists():
            _install(release)
            whole.touch()
    return release


def new_environment(folder, *requirements):
    """Makes a virtual environment, with the arguments of `uv pip install`. Returns its Python."""
    uv, python = [sys.executable, "-m", "uv"], folder / "bin" / "python"
    _run(*uv, "venv", "--python", sys.executable, folder)
    _run(*uv, "pip", "install", "--python", python, *requirements)
    return python


def _install(release):
    shutil.rmtree(release.folder, ignore_errors=True)
    release.files.mkdir(parents=True)
    archive = release.folder / "release.tar"
    _run("git", "archive", "--output", archive, COMMIT)
    _run("tar", "-xf", archive, "-C", release.files)
    new_environment(release.folder / "venv", "--requirements", LIBRARIES, release.files)
    shutil.rmtree(release.files / "podium")
    archive.unlink()


def _run(*command, given=""):
    done = subprocess.run(command, cwd=ROOT, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
