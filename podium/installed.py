"""Public: the games that this installation has, with the content that they come with."""

from podium.domain.matches.game import Edition
from podium.system.installed import BadGame, installed_games, seeded_box

__all__ = ["BadGame", "editions", "seeded_box"]


def editions() -> dict[str, Edition]:
    """The newest rules of each game, by id, PODIUM_GAMES included. Raises `BadGame`."""
    return dict(installed_games().newest)
