"""`podium simulate`: bots against each other, with no database."""

from pathlib import Path

import click
import msgspec
from rich.console import Console
from rich.progress import track

from podium.cli._content_files import read_content
from podium.cli._options import game_option
from podium.cli._own_code import own_bot
from podium.domain.games.florence.cards import CARDS
from podium.domain.games.florence.itineraries import collector
from podium.domain.matches.game import HISTORICAL, Bot, Edition, Entrant
from podium.domain.matches.seats import Seat
from podium.domain.matches.simulation import Estimate, Summary, play_matches, summarise
from podium.domain.matches.table import Box, pack_box
from podium.domain.records import JsonObject
from podium.system.installed import installed_games, seed_library


@click.command()
@click.argument("game")
@click.option(
    "--bots",
    default="casual,random",
    show_default=True,
    help="One for each seat: random, casual, strong, historical, historical:DRIVER, or your own"
    " MODULE:FUNCTION. Yours alone plays the game's own bots.",
)
@click.option("--matches", type=click.IntRange(1, 1_000_000), default=200, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
@game_option
@click.option(
    "--content",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A file of your own, such as a track, for an option to name by its id.",
)
@click.option(
    "--collections",
    help="For Florence, the sites that each bot has visited: none, all, a colour, a number of"
    " sites picked anew for each match, or sites' ids joined by +.  [default: none,none]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    game: str,
    bots: str,
    matches: int,
    seed: int,
    options: JsonObject,
    files: tuple[Path, ...],
    collections: str | None,
    as_json: bool,
) -> None:
    """Play bots against each other and print their win rates. Seats rotate with each match."""
    games = installed_games().newest
    if (edition := games.get(game.lower())) is None:
        raise click.BadParameter(f"choose from {', '.join(games)}.", param_hint="GAME")
    names = [name if _is_own(name) else name.lower() for name in map(str.strip, bots.split(","))]
    if len(names) == 1 and _is_own(names[0]):
        names += ["casual" if "casual" in edition.bots else "random"] * (edition.min_seats - 1)
    box = _box(edition, options, files)
    seats = [_seat(edition, name) for name in names]
    visits = _itineraries(box, collections, len(seats))

    def entrant(bot: int, seed: str) -> Entrant:
        return collector(box.content[CARDS.name], visits[bot], seed) if visits else Entrant()

    outcomes = play_matches(box, seats, matches, seed, entrant)
    console = Console(stderr=True)
    shown = track(
        outcomes,
        "Playing",
        matches,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    summary = summarise(list(shown))
    if as_json:
        sides = {"bots": names, "collections": visits} if visits else {"bots": names}
        click.echo(msgspec.json.encode({**sides, **msgspec.structs.asdict(summary)}))
    else:
        names = [f"{name} with {visits[n]}" if visits else name for n, name in enumerate(names)]
        _print(f"{edition.name} {msgspec.json.encode(box.options).decode()}", names, summary)


def _box(edition: Edition, options: JsonObject, files: tuple[Path, ...]) -> Box:
    library = {kind: dict(documents) for kind, documents in seed_library(edition).items()}
    own = [read_content(file, edition.id, None) for file in files]
    for shelf, document in own:
        library[shelf.kind.name][document["id"]] = document
    box = pack_box(edition, library, options)
    for shelf, document in own:
        if document not in box.documents.values():
            unused = f"no --option names the {shelf.kind.name} {document['id']!r}."
            raise click.BadParameter(unused, param_hint="--content")
    return box


def _itineraries(box: Box, collections: str | None, bots: int) -> list[str]:
    if collections is None:
        return []
    if CARDS not in box.edition.content:
        raise click.BadParameter(f"{box.edition.name} has none.", param_hint="--collections")
    if len(itineraries := [each.strip() for each in collections.split(",")]) != bots:
        raise click.BadParameter(
            "give one for each bot, as in all,none.", param_hint="--collections"
        )
    return itineraries


def _is_own(name: str) -> bool:
    return ":" in name and not name.lower().startswith(f"{HISTORICAL}:")


def _seat(edition: Edition, name: str) -> Seat | Bot:
    if _is_own(name):
        return own_bot(name)
    level, _, driver = name.partition(":")
    if level not in edition.bots:
        choices = ", ".join([*edition.bots, "or MODULE:FUNCTION"])
        raise click.BadParameter(f"{name!r} is not one of {choices}.", param_hint="--bots")
    fields = (
        {"type": HISTORICAL, "driver": driver or None}
        if level == HISTORICAL
        else {"type": "bot", "level": level}
    )
    try:
        seat: Seat = msgspec.convert(fields, Seat)
    except msgspec.ValidationError as error:
        raise click.BadParameter(f"{name!r}: {error}.", param_hint="--bots") from error
    return seat


def _print(title: str, names: list[str], summary: Summary) -> None:
    click.echo(f"{title}\n{summary.matches} matches; 95% intervals in brackets\n")
    width = max(map(len, names))
    for name, performance in zip(names, summary.contenders, strict=True):
        wins, place = _shown(performance.win_rate, ".1%"), _shown(performance.mean_place, ".2f")
        click.echo(f"{name:<{width}}  wins {wins}  mean place {place}")
    click.echo(f"\nSeat 0 wins {_shown(summary.first_seat_win_rate, '.1%')}")
    click.echo(f"Entries in a match: {_shown(summary.entries, '.1f')}")


def _shown(estimate: Estimate, form: str) -> str:
    return f"{estimate.value:{form}} [{estimate.low:{form}}, {estimate.high:{form}}]"
