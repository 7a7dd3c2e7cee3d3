import pytest

from podium.domain.ledger.entry import Sealed
from podium.domain.log.leaves import Leaf, leaves_of
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.seats import BotSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table, pack_box
from podium.domain.refusals import Malformed
from tests.support import pig

BOX = pack_box(pig.EDITION, {})
HASH = "ab" * 32


def texts(table):
    return [leaf.text for step in table.steps for leaf in leaves_of(step.sealed)]


def test_a_match_has_a_leaf_for_its_start_and_one_for_its_end():
    table = Table(BOX, [BotSeat(), BotSeat()], seed=1)
    table.play_out()
    head = table.match.head
    assert texts(table) == [
        f"started {head.stream} 2 {table.steps[1].sealed.hash}",
        f"ended {head.stream} {head.seq} {head.hash}",
    ]


def test_a_match_that_never_started_has_none_whatever_its_players_write():
    table = Table(BOX, [MySeat(), OpenSeat()], seed=1)
    table.submit(CREATOR, c.Stir(entropy='"type":"match.started"'))
    table.submit(CREATOR, c.Abort())
    assert texts(table) == []


def test_an_entry_that_starts_and_ends_a_match_has_both(monkeypatch):
    monkeypatch.setattr(referee, "MAX_ENTRIES", 2)
    table = Table(BOX, [BotSeat(), BotSeat()], seed=1)
    assert [leaf.kind for leaf in leaves_of(table.steps[1].sealed)] == ["started", "ended"]


def test_a_grant_has_a_leaf_that_reads_back():
    [leaf] = leaves_of(Sealed("player:ada", 3, b'{"events":[{"type":"cards.granted"}]}', HASH))
    assert leaf.text == f"granted player:ada 3 {HASH}"
    assert Leaf.parse(leaf.text) == leaf


@pytest.mark.parametrize(
    "start", ["ended player:a 1", "granted match:a 1", "ended match:a 01", "ended match:../a 1", ""]
)
def test_other_text_is_no_leaf(start):
    with pytest.raises(Malformed):
        Leaf.parse(f"{start} {HASH}")
