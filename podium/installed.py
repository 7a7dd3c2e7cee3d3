"""Public: the games that this installation has, with the content that they come with."""

from podium.domain.matches.game import Edition
from podium.system.installed import BadGame, installed_games, seeded_box
from podium.system.resuming import table_from_export

__all__ = ["BadGame", "editions", "seeded_box", "table_from_export"]


def editions() -> dict[str, Edition]:
    """The newest rules of each game, by id, those from outside too. Raises `BadGame`."""
    return dict(installed_games().newest)
