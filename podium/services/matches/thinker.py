"""Asks bots for their moves. Strong ones think in other processes, off the event loop."""

import os
import secrets
from functools import lru_cache
from typing import Any

import msgspec

from podium.domain.matches.chance import SeededChance
from podium.domain.matches.commands import MatchCreated
from podium.domain.matches.game import Setup, Turn
from podium.domain.matches.match import Match
from podium.services.storage.content_store import ContentStore
from podium.system.installed import installed_games
from podium.system.side_processes import SideProcesses

HEAVY_LEVELS = ("strong",)


class Thinker:
    def __init__(self, content: ContentStore) -> None:
        self._content = content
        self._processes = SideProcesses(min(4, max(1, (os.cpu_count() or 1) - 1)))

    async def choose(self, match: Match, seat: int) -> Any:
        level = match.bot_level(seat)
        assert level is not None
        turn = match.turn(seat, _fresh_luck())
        if level not in HEAVY_LEVELS:
            return match.edition.bots[level](turn)
        bodies = {
            kind: await self._content.body(name) for kind, name in match.created.content.items()
        }
        given = (turn.setup.options, turn.setup.facts, seat, turn.view, list(turn.legal_actions()))
        return await self._processes.run(_think, match.created, level, bodies, *given)

    def close(self) -> None:
        self._processes.close()


def _fresh_luck() -> SeededChance:
    return SeededChance(secrets.token_bytes(32))


@lru_cache(maxsize=32)
def _prepared(game: str, rules: int, kind_name: str, body: bytes) -> Any:
    kinds = installed_games().editions[game, rules].content
    return next(kind for kind in kinds if kind.name == kind_name).load(msgspec.json.decode(body))


def _think(
    created: MatchCreated,
    level: str,
    bodies: dict[str, bytes],
    options: Any,
    facts: Any,
    seat: int,
    view: Any,
    legal_actions: list[Any],
) -> Any:
    game, rules = created.game, created.rules
    content = {kind: _prepared(game, rules, kind, body) for kind, body in bodies.items()}
    setup = Setup(options, content, created.seats, facts)
    bot = installed_games().editions[game, rules].bots[level]
    return bot(Turn(setup, seat, view, lambda: legal_actions, _fresh_luck()))
