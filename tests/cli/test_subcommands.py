"""The commands that a third party runs must work with no part of the service, also on Windows."""

import pkgutil
import subprocess
import sys

import click
import pytest

from podium import cli
from tests.support.service import ROOT

EXPORT = ROOT / "tests/exports/florence-base.json"
UNIX_ONLY = ["fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty", "uvloop"]
SERVICE = ["asyncpg", "litestar", "redis", "podium.api", "podium.projections", "podium.services"]
# Python refuses to import a name that `sys.modules` maps to None. filelock then finds the locks of
# neither Unix nor Windows, and warns of it.
BARE_PODIUM = f"""
import signal, sys, warnings
warnings.filterwarnings("ignore", "only soft file lock")
sys.modules.update(dict.fromkeys({UNIX_ONLY + SERVICE}))
del signal.SIGHUP, signal.SIGKILL
from podium.cli import main
main()
"""


def bare_podium(*arguments):
    command = [sys.executable, "-c", BARE_PODIUM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [(["--help"], "Run the service."), (["verify", EXPORT], "Verified"), (["replay", EXPORT], "1")],
    ids=["help", "verify", "replay"],
)
def test_a_command_needs_neither_unix_nor_the_service(arguments, printed):
    done = bare_podium(*arguments)
    assert (done.returncode, done.stderr) == (0, "")
    assert printed in done.stdout


@pytest.mark.slow
def test_the_audit_of_a_whole_server_needs_neither_unix_nor_the_service(service, tmp_path):
    state = tmp_path / "audits"
    done = bare_podium("verify", "--all", service.start_node().url, "--state-dir", state)
    assert done.returncode == 0, done.stderr
    assert len(list(state.glob("*.json"))) == 1


def test_a_command_that_needs_unix_says_so(monkeypatch):
    def lacking(name):
        raise ModuleNotFoundError(name="pwd")

    monkeypatch.setattr(cli.importlib, "import_module", lacking)
    with pytest.raises(click.ClickException, match="`podium serve` needs Python's module pwd"):
        cli.main.get_command(click.Context(cli.main), "serve")


def test_the_help_lists_every_subcommand_by_its_own_first_sentence():
    names = [module.name for module in pkgutil.iter_modules(cli.__path__) if module.name[0] != "_"]
    assert list(cli.SUBCOMMANDS) == [name.replace("_", "-") for name in names]
    for name, summary in cli.SUBCOMMANDS.items():
        command = cli.main.get_command(click.Context(cli.main), name)
        assert command.get_short_help_str(limit=200) == summary
