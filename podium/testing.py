"""Public: the checks behind `podium check-game`, for an author's own tests."""

from podium.system.game_checks import FailedChecks, check_game

__all__ = ["FailedChecks", "check_game"]
