"""The `podium` command. Each subcommand is the `command` of the module that has its name."""

import importlib
import sys

import click

from podium.domain.refusals import Refusal
from podium.system.garbage import collect_garbage_less_often

# `podium --help` lists these summaries. It cannot ask the subcommands for theirs, because those
# that run the service import modules that Windows lacks.
SUBCOMMANDS = {
    "admin": "Ban, rename or help a player, or void a match, while the service runs.",
    "backup": "Save the database and the log's signing key to a new FILE.",
    "bot": "Let a Python function of yours play on a server.",
    "check-game": "Test a game of your own as Podium's own games are tested.",
    "content": "Tracks, card sets, rule sets and rosters of drivers.",
    "log": "Look at the public log, or start a new one.",
    "rebuild": "Make lists, podiums and charts again from the ledger.",
    "replay": "Print an exported match move by move, checking it on the way.",
    "restore": "Put a backup into an empty database or a new data folder.",
    "serve": "Run the service.",
    "simulate": "Play bots against each other and print their win rates.",
    "track": "Make tracks for Championship Formula Racing.",
    "verify": "Check an exported match, collection or championship, taking no server's word for"
    " it.",
    "witness": "Cosign the checkpoints of others' logs, and never two that conflict.",
}


class _Subcommands(click.Group):
    """A subcommand is imported only when it is used, so `verify` does not load the server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = [click.Command(name, help=summary) for name, summary in SUBCOMMANDS.items()]
        click.Group(commands=summaries).format_commands(ctx, formatter)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        module = f"{__name__}.{cmd_name.replace('-', '_')}"
        try:
            command: click.Command = importlib.import_module(module).command
        except ModuleNotFoundError as error:
            if error.name not in sys.stdlib_module_names:
                raise
            raise click.ClickException(
                f"`podium {cmd_name}` needs Python's module {error.name}, which this system lacks."
                " On Windows, run it under WSL."
            ) from error
        return command

    def invoke(self, ctx: click.Context) -> object:
        # This comes before the subcommand's imports, which it also makes quicker.
        collect_garbage_less_often()
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.detail) from refusal


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="podium")
def main() -> None:
    """Podium, the board-game server that proves its results."""
