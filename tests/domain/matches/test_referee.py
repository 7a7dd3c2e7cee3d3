import hashlib
import json

import pytest
import rfc8785

from podium.domain.ledger.entry import ENGINE, Stamp
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.seats import BotSeat, HistoricalSeat, InviteSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table, pack_box
from podium.domain.refusals import Refusal
from tests.support.pig import EDITION, PigRoll

PIG = pack_box(EDITION, {})


def waiting(*seats, **terms):
    return Table(PIG, seats or [MySeat(), OpenSeat()], seed=1, **terms)


def playing(**terms):
    table = waiting(**terms)
    table.submit("guest", c.Join(1))
    return table


def code_of(table, actor, command):
    with pytest.raises(Refusal) as refusal:
        table.submit(actor, command)
    return refusal.value.code


def test_each_hash_covers_the_previous_one_and_the_entrys_canonical_json():
    table = playing()
    table.play_out()
    previous = bytes(32)
    for seq, raw in enumerate(table.export().entries, start=1):
        entry = json.loads(bytes(raw))
        claimed = entry.pop("hash")
        previous = hashlib.sha256(previous + rfc8785.dumps(entry)).digest()
        assert (entry["seq"], claimed) == (seq, previous.hex())
        assert entry.keys() == {"v", "stream", "seq", "at", "actor", "command", "events", "salt"}


def test_the_last_event_reveals_the_seed_that_the_first_committed_to():
    table = playing()
    table.play_out()
    seed = bytes.fromhex(table.steps[-1].entry.events[-1].seed)
    assert table.steps[0].entry.events[0].seed_commitment == hashlib.sha256(seed).hexdigest()


def test_entropy_changes_the_roll_that_it_comes_with():
    faces = {playing().act(0, PigRoll(), f"snow {n}").entry.events[0].face for n in range(40)}
    assert faces == {1, 2, 3, 4, 5, 6}


def test_time_never_runs_backwards():
    table = playing()
    first, table.now = table.now, later(table.now, -60)
    assert table.act(0, PigRoll()).entry.at == first


@pytest.mark.parametrize(
    "seats",
    [
        [MySeat()],
        [MySeat(), BotSeat(), BotSeat()],
        [MySeat(), InviteSeat(CREATOR)],
        [InviteSeat("guest"), InviteSeat("guest")],
        [MySeat(), HistoricalSeat()],
    ],
)
def test_seats_that_cannot_play_are_refused(seats):
    with pytest.raises(Refusal) as refusal:
        waiting(*seats)
    assert refusal.value.code == "malformed"


def test_a_creator_has_one_seat_only():
    create = c.Create("pig", 1, {}, {}, (MySeat(), MySeat()), False, None)
    with pytest.raises(Refusal, match="one seat only"):
        referee.open_match("id", EDITION, {}, bytes(32), CREATOR, create, Stamp("", ""))


@pytest.mark.parametrize(
    ("actor", "command", "code"),
    [
        (CREATOR, c.Join(1), "already_seated"),
        ("stranger", c.Join(1), "not_your_seat"),
        (ENGINE, c.Join(1), "not_your_seat"),
        ("guest", c.Join(0), "match_full"),
        ("guest", c.Join(7), "match_full"),
        ("guest", c.Leave(0), "not_your_seat"),
        ("guest", c.Stir(entropy="x"), "not_your_seat"),
        ("stranger", c.Decline(1), "not_your_seat"),
        ("guest", c.Abort(), "not_your_match"),
        (ENGINE, c.Abort(entropy="x"), "not_a_player"),
        (ENGINE, c.Start({}), "seats_free"),
        (CREATOR, c.Start({}), "not_the_engine"),
        (CREATOR, c.Act(0, PigRoll()), "not_your_turn"),
        (CREATOR, c.Resign(0), "match_not_started"),
    ],
)
def test_rights_while_waiting(actor, command, code):
    assert code_of(waiting(MySeat(), InviteSeat("guest")), actor, command) == code


@pytest.mark.parametrize(
    ("actor", "command", "code"),
    [
        ("guest", c.Act(0, PigRoll()), "not_your_seat"),
        (ENGINE, c.Act(0, PigRoll()), "not_your_seat"),
        (ENGINE, c.Resign(0), "not_your_seat"),
        ("guest", c.Act(-1, PigRoll()), "not_your_seat"),
        ("guest", c.Act(1, PigRoll()), "not_your_turn"),
        ("guest", c.Timeout(0), "not_your_seat"),
        (ENGINE, c.Timeout(0), "clock_running"),
        (ENGINE, c.Abort(), "match_started"),
        ("guest", c.Leave(1), "match_started"),
    ],
)
def test_rights_in_play(actor, command, code):
    assert code_of(playing(), actor, command) == code


def test_a_timeout_comes_at_the_deadline_and_not_before():
    table = playing(clock=c.Clock(30))
    started = table.now
    table.now = later(started, 29.999)
    assert code_of(table, ENGINE, c.Timeout(0)) == "clock_running"
    table.now = later(started, 30)
    timed_out, rolled = table.submit(ENGINE, c.Timeout(0)).entry.events
    assert (timed_out, rolled.seat) == (c.TimedOut(0), 0)


def timeouts_until_the_end(acts_after):
    """Seat 0 lets its clock run out each time, but for one action after so many timeouts."""
    table, timeouts = playing(clock=c.Clock(1)), 0
    while not table.match.over:
        if 0 not in table.match.decisions:
            table.play_one()
        elif timeouts == acts_after:
            acts_after = None
            table.play_one()
        else:
            table.now = later(table.now, 1)
            table.submit(ENGINE, c.Timeout(0))
            timeouts += 1
    assert table.match.result.reason == "timeout"
    return timeouts


def test_the_third_timeout_in_a_row_resigns_and_an_action_starts_the_count_again():
    assert timeouts_until_the_end(acts_after=None) == 3
    assert timeouts_until_the_end(acts_after=2) == 5


def test_a_match_at_the_entry_limit_ends_as_it_stands(monkeypatch):
    monkeypatch.setattr(referee, "MAX_ENTRIES", 6)
    table = playing()
    assert (table.play_out().reason, table.match.head.seq) == ("limit", 6)
    assert code_of(table, CREATOR, c.Resign(0)) == "match_over"


def test_a_match_that_reaches_the_limit_while_waiting_is_aborted(monkeypatch):
    monkeypatch.setattr(referee, "MAX_ENTRIES", 2)
    assert waiting().submit(CREATOR, c.Stir(entropy="x")).match.status == "aborted"
