"""The checks that every game must pass, for `podium check-game` and for an author's own tests."""

from podium.system.game_checks.faults import CHECKS, FailedChecks
from podium.system.game_checks.run import SEEDS, check_game

__all__ = ["CHECKS", "SEEDS", "FailedChecks", "check_game"]
