"""Every game that is registered passes the checks that an author's game is given."""

import pytest

from podium.domain.registry import BUILT_IN
from podium.testing import check_game
from tests.support import pig


@pytest.mark.parametrize(
    "edition", [*BUILT_IN, pig.EDITION], ids=lambda edition: f"{edition.id}-{edition.rules}"
)
def test_a_game_passes_every_check(edition):
    short = {"laps": 1} if "laps" in edition.schemas.options.__struct_fields__ else {}
    tried = check_game(edition, range(6), short, other_process=False)
    assert tried.matches == 6
    assert tried.secrets or edition is pig.EDITION, "no secret was tested"
