"""`podium check-game`: the checks that every game must pass."""

import click

from podium.cli._options import game_option
from podium.cli._own_code import importable
from podium.cli._terminal import say
from podium.domain.audit.findings import counted
from podium.domain.records import JsonObject
from podium.system.game_checks import CHECKS, SEEDS, FailedChecks, check_game
from podium.system.installed import load_game


@click.command()
@click.argument("name", metavar="MODULE:NAME")
@click.option("--matches", type=click.IntRange(1, 100_000), default=len(SEEDS), show_default=True)
@click.option("--seed", type=int, help="Play only the match of this seed, as a failure names it.")
@game_option
def command(name: str, matches: int, seed: int | None, options: JsonObject) -> None:
    """Test a game of your own as Podium's own games are tested.

    It plays the Edition at random, and exits 1 with the seed and the entry of each failed check.
    An option that you do not fix is tried at several values.
    """
    edition = load_game(importable(name), "You named")
    try:
        tried = check_game(edition, range(matches) if seed is None else [seed], options)
    except FailedChecks as failed:
        for fault in failed.faults:
            say(f"FAILED  {fault}", "red")
        raise click.exceptions.Exit(1) from failed
    for check, meaning in CHECKS.items():
        if check == "secrets" and not tried.secrets:
            say(f"  {'none':<6}{check:<16}`redact` hid no choice or draw in these matches.")
        else:
            say(f"  {'ok':<6}{check:<16}{meaning}")
    played = f"{counted(tried.matches, 'match', 'matches')} of {tried.entries:,} entries in all"
    say(f"{edition.name}, rules {edition.rules}, passes: {played}.", "green")
