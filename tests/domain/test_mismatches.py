import msgspec
import pytest

from podium.api.routes.matches import MatchListQuery
from podium.api.routes.players import ProfileChange
from podium.domain.mismatches import explain
from podium.services.accounts.signing_keys import NewKey
from podium.services.matches.match_writer import NewMatch

SEATS = "me, open, invite, bot, historical"


def match(**fields):
    return {"game": "cfr", "seats": []} | fields


@pytest.mark.parametrize(
    ("shape", "given", "advice"),
    [
        (ProfileChange, {"birth_date": "05/06/1987"}, "such as 1987-06-05."),
        (ProfileChange, {"birth_date": 1987}, "such as 1987-06-05."),
        (ProfileChange, {"name": ""}, "Write text of 1 to 40 characters."),
        (MatchListQuery, {"limit": 0}, "Write a whole number from 1 up to 1000."),
        (MatchListQuery, {"joinable": "yes"}, "Write true or false."),
        (MatchListQuery, {"status": 1}, "Choose from: aborted, finished, playing, waiting."),
        (NewMatch, {"game": "cfr"}, "Write an array of up to 64 items."),
        (NewMatch, match(clock=30), "Write an object with the fields seconds_per_decision."),
        (NewMatch, match(seats=["me"]), f"Write an object whose `type` is one of {SEATS}."),
        (NewMatch, match(seats=[{}]), f"Choose from: {SEATS}."),
        (NewMatch, match(seats=[{"type": "human"}]), f"Choose from: {SEATS}."),
        (NewMatch, match(seats=[{"type": "invite", "player": "Ada L"}]), "not a name."),
        (NewKey, {"public_key": "AB" * 32}, "Write 64 hex digits in lower case."),
    ],
)
def test_a_refused_value_is_told_what_to_write(shape, given, advice):
    with pytest.raises(msgspec.ValidationError) as refused:
        msgspec.convert(given, shape)
    assert explain(refused.value, shape).endswith(advice)
