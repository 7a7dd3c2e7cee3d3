"""`podium replay`: an exported match, move by move."""

from collections.abc import Iterator, Sequence

import click

from podium.cli._report import failure_line, print_podium
from podium.cli._terminal import CannotRead, say
from podium.client.exports import read_export
from podium.domain.audit import verify_export
from podium.domain.audit.files import ChampionshipFile, CollectionFile, read_outline
from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.matches.narration import sentence
from podium.domain.matches.referee import Step
from podium.domain.refusals import Refusal
from podium.system.installed import installed_games


@click.command()
@click.argument("source", metavar="FILE_OR_URL")
def command(source: str) -> None:
    """Print an exported match move by move, checking it on the way.

    FILE_OR_URL is a file, - for standard input, or the URL of a match or an export. A forged
    match stops at its first bad entry with exit 1; a file that cannot be read exits 2.
    """
    try:
        document = read_export(source)
        file = read_outline(document)
        if isinstance(file, ChampionshipFile):
            raise CannotRead("This is a championship: replay its matches one by one.")
        if isinstance(file, CollectionFile):
            raise CannotRead("This is a collection, not a match: `podium verify` lists its cards.")
        steps: list[Step] = []
        report = verify_export(document, installed_games(), watch=steps.append)
    except Refusal as refusal:
        raise CannotRead(refusal.detail) from refusal
    if steps:
        _print_match(steps)
    if report.failure:
        say(failure_line(report.stream, report.failure), "red")
        raise click.exceptions.Exit(1)
    print_podium(steps[-1].match.result, _names(steps[-1].match))


def _print_match(steps: Sequence[Step]) -> None:
    match = steps[-1].match
    names = _names(match)
    options = ", ".join(f"{name} {value}" for name, value in match.created.options.items())
    say(f"{match.edition.name}{options and f' ({options})'}")
    say(f"Match {match.id}, created {match.created_at}")
    for seat, name in enumerate(names):
        level = match.bot_level(seat)
        say(f"  {name}: {match.players[seat] or (f'{level} bot' if level else 'nobody')}")
    say()
    for step in steps:
        for n, told in enumerate(_sentences(step, names)):
            say(f"{'' if n else step.entry.seq:>5}  {told}")
    say()


def _names(match: Match) -> list[str]:
    """The ledger holds no person's name, so a seat goes by its number."""
    names = []
    for seat in range(len(match.players)):
        persona = match.edition.persona(match.state, seat) if match.setup else None
        kind = "Bot" if match.bot_level(seat) else "Player"
        names.append(persona.name if persona else f"{kind} {seat}")
    return names


def _sentences(step: Step, names: Sequence[str]) -> Iterator[str]:
    match, command = step.match, step.entry.command
    if isinstance(command, c.Stir):
        yield f"{step.entry.actor} adds entropy."
    elif isinstance(command, c.Decline):
        yield f"{step.entry.actor} declines the invitation."
    for event in step.entry.events:
        if told := sentence(match, event, names, name_of=str):
            yield told
