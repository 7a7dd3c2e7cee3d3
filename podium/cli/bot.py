"""`podium bot`: a function of the user's plays on a server."""

import hashlib
import logging
import math
import secrets
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import click
import platformdirs

from podium.cli._options import game_option
from podium.cli._own_code import own_bot
from podium.cli._terminal import printable, say
from podium.client import BotSeat, Client, ClientError, MatchView, MySeat
from podium.domain.matches.game import Bot
from podium.domain.matches.seats import BotLevel
from podium.domain.records import JsonObject
from podium.system.durable_files import write_durably


@click.command()
@click.argument("url")
@click.argument("function", metavar="MODULE:FUNCTION")
@click.option("--game", help="Play only this game.")
@click.option(
    "--against",
    type=click.Choice(["random", "casual", "strong"], case_sensitive=False),
    help="Start matches of --game against the server's bot, instead of waiting for challenges.",
)
@game_option
@click.option("--matches", type=click.IntRange(1), help="Stop after this many; 1 with --against.")
@click.option("--name", help="The name to register under, the first time.")
@click.option(
    "--token-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The account's token. If the file is missing, a bot account is registered and kept there.",
)
def command(
    url: str,
    function: str,
    game: str | None,
    against: BotLevel | None,
    options: JsonObject,
    matches: int | None,
    name: str | None,
    token_file: Path | None,
) -> None:
    """Let a Python function of yours play on a server.

    The function takes a Turn and returns an action, as for `podium simulate`. The bot accepts
    challenges until you stop it, and audits each match at its end.
    """
    if against and not game:
        raise click.UsageError("--against needs --game.")
    if options and not against:
        raise click.UsageError("--option needs --against: a challenger chooses the options.")
    bot = own_bot(function)
    logging.basicConfig(format="%(message)s")
    try:
        client = Client(url, patience=math.inf)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="URL") from error
    try:
        with client:
            game = game and client.games.get(game.lower()).id
            _take_account(client, token_file or _usual_file(client.url, function, name), name)
            if game and against:
                played = islice(_against(client, bot, game, against, options), matches or 1)
            else:
                say("Waiting for challenges.")
                played = islice(client.play_all(bot, lambda m: game in (None, m.game)), matches)
            for match in played:
                say(_outcome(match))
    except ClientError as error:
        raise click.ClickException(printable(str(error))) from error


def _usual_file(url: str, function: str, name: str | None) -> Path:
    """Each server has its own file, so that no token is ever shown to another."""
    which = hashlib.sha256(f"{url} {name or function}".encode()).hexdigest()[:16]
    return platformdirs.user_state_path("podium") / "bots" / f"{which}.token"


def _take_account(client: Client, file: Path, name: str | None) -> None:
    try:
        if file.exists():
            client.token = file.read_text(encoding="utf-8-sig")
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            token = client.register(name or f"Python {secrets.token_hex(3)}", bot=True).token
            write_durably(file, token.encode())
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot keep a token in {file}: {error}") from error
    say(f"The token is in {file}")
    me = client.account.get()
    say(f"Playing as {me.name}, whose id is {me.id}")


def _against(
    client: Client, bot: Bot, game: str, level: BotLevel, options: JsonObject
) -> Iterator[MatchView]:
    about = client.games.get(game)
    size = min(max(2, about.min_seats), about.max_seats)
    for number in count():
        seats = [MySeat() if seat == number % size else BotSeat(level) for seat in range(size)]
        yield client.play(client.matches.create(game, seats, options=options), bot)


def _outcome(match: MatchView) -> str:
    podium = match.result.podium if match.result else ()
    place = next((each.place for each in podium if each.seat == match.you), None)
    how = f"place {place} of {len(podium)}" if place else match.status
    return f"{match.game} {match.id}: {how}, verified"
