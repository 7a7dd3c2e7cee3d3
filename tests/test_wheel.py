import subprocess
import sys
import zipfile

import pytest

from tests.support.clients import BOT, ok
from tests.support.service import ROOT

pytestmark = pytest.mark.slow


def test_the_service_runs_from_a_wheel_outside_the_checkout(service, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    installed = tmp_path / "installed"
    zipfile.ZipFile(wheel).extractall(installed)

    def files(root):
        found = (path for path in (root / "podium").rglob("*") if path.is_file())
        return {path.relative_to(root) for path in found if path.suffix != ".pyc"}

    assert files(installed) == files(ROOT)
    # `python -m` looks in the working folder first.
    monkeypatch.chdir(installed)
    player = service.start_node(games="").register()
    assert player.await_end(player.create("formula-elf", [BOT, BOT]))["status"] == "finished"
    assert ok(player.get("/openapi.json"))["info"]["title"] == "Podium"
