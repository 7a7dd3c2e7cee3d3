"""`podium admin`: what an operator does about a cheat, an offensive name or a lost password."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from podium.cli._service import data_dir_option, running_service
from podium.cli._terminal import say
from podium.domain.rulings.rulings import RulingEntry, RulingReason
from podium.domain.rulings.words import describe
from podium.services.moderation.moderator import Moderator
from podium.services.runtime.database import migrate, open_database

_MAX_TEXT = 200


class _Text(click.ParamType[str]):
    """A line that is safe to store and to print."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not re.fullmatch(rf"[^\x00-\x1f\ud800-\udfff]{{1,{_MAX_TEXT}}}", value := value.strip()):
            self.fail(f"It must be one line of 1 to {_MAX_TEXT} characters.", param, ctx)
        return value


_player = click.argument("player", type=_Text())
_public_reason = click.option(
    "--reason",
    required=True,
    type=click.Choice(get_args(RulingReason), case_sensitive=False),
    help="Why. It is public for ever.",
)
_private_reason = click.option("--reason", type=_Text(), help="Why. Only `show` prints it.")


def _on_the_service(work: Callable[..., Coroutine[Any, Any, None]]) -> Callable[..., None]:
    """Gives a command its `Moderator`. `--data-dir` may come before the subcommand or after."""

    @data_dir_option
    @wraps(work)
    def run(data_dir: Path | None, **arguments: object) -> None:
        url = running_service(data_dir or click.get_current_context().obj).database_url

        async def connected() -> None:
            await migrate(url)
            async with open_database(url) as database:
                await work(Moderator(database), **arguments)

        asyncio.run(connected())

    return run


@click.group()
@data_dir_option
@click.pass_context
def command(context: click.Context, data_dir: Path | None) -> None:
    """Ban, rename or help a player, or void a match, while the service runs.

    A PLAYER is given by id or by name.
    """
    context.obj = data_dir


@command.command()
@_player
@_on_the_service
async def show(moderator: Moderator, player: str) -> None:
    """Print a player's standing and latest matches."""
    found = await moderator.standing(await moderator.find(player))
    say(f"Id        {found.player}")
    if profile := found.profile:
        say(f"Name      {profile.name}")
        say(f"Joined    {profile.created_at:%Y-%m-%d}")
        say(f"Password  {'set' if profile.has_password else 'none'}")
        say(f"Status    {'banned' if profile.banned else 'active'}")
    else:
        say("Status    erased")
    say(f"Charts    {'on' if found.on_charts else 'taken off'}")
    say(f"Grants    {found.grants}" + (f", {found.revoked} revoked" if found.revoked else ""))
    for match in found.matches:
        marks = [match.created.game, "rated" if match.created.rated else "unrated", match.status]
        say(f"Match     {match.id}  {', '.join(marks + ['void'] * (match.id in found.voided))}")
    for at, action, reason in found.notes:
        say(f"Note      {at:%Y-%m-%d %H:%M} UTC  {action}" + (f": {reason}" if reason else ""))


@command.command()
@_player
@_public_reason
@_on_the_service
async def ban(moderator: Moderator, player: str, reason: RulingReason) -> None:
    """Refuse a player's writes, resign their matches and take them off the charts."""
    player = await moderator.find(player)
    _report(await moderator.ban(player, reason), "The player is banned already.")
    if await moderator.await_withdrawal(player):
        say("The player is banned, and has left their matches.")
    else:
        say("The player is banned. They leave their matches as soon as a node gets to it.")


@command.command()
@_player
@_public_reason
@_on_the_service
async def unban(moderator: Moderator, player: str, reason: RulingReason) -> None:
    """Lift a ban, and put the player back on the charts."""
    ruled = await moderator.unban(await moderator.find(player), reason)
    _report(ruled, "The player is not banned.")


@command.command()
@_player
@click.argument("name", type=_Text(), required=False)
@_private_reason
@_on_the_service
async def rename(moderator: Moderator, player: str, name: str | None, reason: str | None) -> None:
    """Give a player the NAME, or else a neutral one."""
    name = await moderator.rename(await moderator.find(player), name, reason)
    say(f"The player is called {name}, and signs in by that name.")


@command.command("rename-championship")
@click.argument("championship", type=_Text())
@click.argument("name", type=_Text(), required=False)
@_private_reason
@_on_the_service
async def rename_championship(
    moderator: Moderator, championship: str, name: str | None, reason: str | None
) -> None:
    """Give a CHAMPIONSHIP, by id, the NAME, or else take its name away."""
    creator = await moderator.rename_championship(championship, name, reason)
    say(f"The championship {f'is called {name}' if name else 'has no name'}. {creator} made it.")


@command.command("reset-password")
@_player
@_private_reason
@_on_the_service
async def reset_password(moderator: Moderator, player: str, reason: str | None) -> None:
    """Print a one-time code, with which a player sets a new password."""
    click.echo(await moderator.reset_password(await moderator.find(player), reason))
    advice = "The sign-in page takes this code once, within 24 hours. Give it only to the owner."
    click.echo(advice, err=True)


@command.command()
@click.argument("match", type=_Text())
@_public_reason
@_on_the_service
async def void(moderator: Moderator, match: str, reason: RulingReason) -> None:
    """Make a finished MATCH, given by id, count in no chart. This cannot be undone."""
    _report(await moderator.void(match, reason), "The match is void already.")


@command.command("revoke-cards")
@_player
@_public_reason
@_on_the_service
async def revoke_cards(moderator: Moderator, player: str, reason: RulingReason) -> None:
    """Keep the cards that a player has collected out of later matches. This cannot be undone."""
    ruled, pending = await moderator.revoke_cards(await moderator.find(player), reason)
    _report(ruled, "The player has no published card left to revoke.")
    if pending:
        say(f"Pending cards deleted: {pending}.")


def _report(ruled: RulingEntry | None, otherwise: str) -> None:
    say(f"Ruling {ruled.seq}. {describe(ruled.events[0])}" if ruled else otherwise)
