"""The lock files agree with pyproject.toml, and the lowest versions that it allows work."""

import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.accounts import set_password, sign_in
from tests.support.clients import ok, play
from tests.support.public_log import check_in_somewhere, started
from tests.support.release import new_environment
from tests.support.servers import reachable_folder
from tests.support.service import ROOT, NodeProcess, environment

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WANTED = {
    "run.txt": PROJECT["dependencies"],
    "dev.txt": PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"],
}


def pins(lock, via=""):
    """The requirements of a lock file whose comment names `via` as a reason for them."""
    lines = (ROOT / "requirements" / lock).read_text().splitlines()
    parts = (line.partition("#") for line in lines)
    return [Requirement(pin.strip()) for pin, _, why in parts if pin.strip() and via in why]


@pytest.mark.parametrize("lock", WANTED)
def test_a_lock_file_pins_what_the_project_asks_for(lock):
    wanted = [Requirement(text) for text in WANTED[lock]]
    pinned = pins(lock, via="podium (pyproject.toml)")
    names = {canonicalize_name(each.name) for each in wanted}
    assert {pin.name for pin in pinned} == names, "Run `make lock`."
    for each in wanted:
        for pin in (pin for pin in pinned if pin.name == canonicalize_name(each.name)):
            [exact] = pin.specifier
            assert exact.version in each.specifier, f"{pin} is not {each}. Run `make lock`."
            assert each.extras <= pin.extras, f"{pin} is not {each}. Run `make lock`."


def test_the_service_runs_on_the_versions_that_are_tested():
    def versions(lock):
        return {f"{pin.name}{pin.specifier}" for pin in pins(lock)}

    assert versions("run.txt") <= versions("dev.txt"), "Run `make lock`."


@pytest.mark.parametrize("lock", [*WANTED, "release.txt"])
def test_a_lock_file_names_exact_versions_and_no_host_or_path(lock):
    for pin in pins(lock):
        assert [each.operator for each in pin.specifier] == ["=="], pin


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="old versions lack newer wheels")
def test_podium_starts_plays_and_verifies_on_the_lowest_versions_allowed():
    with reachable_folder() as folder:
        python = new_environment(folder / "venv", "--resolution=lowest-direct", "--editable", ROOT)
        program, env = [python, "-m", "podium"], environment(data_dir=folder / "data")

        def podium(*arguments):
            done = subprocess.run([*program, *arguments], env=env, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        node = NodeProcess(env, folder / "node.log", program=program)
        try:
            ada, bea = node.register(), node.register()
            assert set_password(ada).is_success
            assert sign_in(node.client(), ada.name).is_success
            check_in_somewhere(ada)
            match = started(ada, bea, "florence", rated=True)
            play(match, [ada, bea])
            assert len(ok(ada.get("/v1/charts/florence"))["items"]) == 2
            for path in ("/", "/docs", "/openapi.json", "/metrics"):
                assert ada.get(path).status_code == 200, path
            url = f"{node.url}/v1/matches/{match['id']}"
            assert "Podium (completed)" in podium("replay", url)
            assert "Verified" in podium("verify", url)
            assert "Verified" in podium("verify", "--all", node.url)
        finally:
            node.stop()
        assert "Traceback" not in node.output()
