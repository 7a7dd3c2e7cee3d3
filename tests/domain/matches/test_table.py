"""A table seats several people, and can be copied, pickled and made from an export."""

import copy
import json
import pickle
from dataclasses import replace

import pytest

from podium.audit import Unreadable, verify
from podium.games import BotSeat, Malformed, MySeat, Table, random_bot
from podium.installed import editions, seeded_box, table_from_export
from tests.support import pig
from tests.support.service import ROOT

EXPORTS = ROOT / "tests/exports"


def kept(name):
    return json.loads((EXPORTS / f"{name}.json").read_bytes())


def test_each_person_has_a_seat_and_a_stand_in_of_their_own():
    table = Table(seeded_box(pig.EDITION), [MySeat(), MySeat()], 1)
    asked = set()

    def second(turn):
        asked.add(turn.seat)
        return {"type": "pig.bank" if turn.view.pot else "pig.roll"}

    with pytest.raises(Malformed, match="None is not an action of Pig"):
        table.play_one(lambda turn: None)
    with pytest.raises(Malformed, match="is not an action of Pig"):
        table.act(0, pig.PigLeft(0))
    table.play_out({0: "casual", 1: second})
    assert asked == {1}
    assert len(set(verify(table.export(), games=[pig.EDITION]).match.players) - {None}) == 2


@pytest.mark.parametrize("game", ["formula-elf", "florence", "cfr"])
def test_a_copy_and_a_pickle_play_on_as_the_table_would_and_leave_it_alone(game):
    box = seeded_box(editions()[game], {} if game == "florence" else {"laps": 1})
    table = Table(box, [MySeat(), BotSeat("random")], 3)
    for _ in range(7):
        table.play_one()
    before = table.match
    twins = [table.copy(), copy.copy(table), copy.deepcopy(table)]
    twins.append(pickle.loads(pickle.dumps(table)))
    for twin in twins:
        twin.play_out(random_bot)
    assert table.match is before
    table.play_out()
    assert all(twin.export() == table.export() for twin in twins)


def test_an_edition_with_no_name_cannot_be_pickled():
    table = Table(seeded_box(replace(pig.EDITION)), [MySeat(), MySeat()], 1)
    with pytest.raises(pickle.PicklingError, match="top level"):
        pickle.dumps(table)


@pytest.mark.parametrize("name", ["florence-collected", "formula-elf-advanced", "cfr-resigned"])
def test_a_match_plays_on_from_any_entry_and_verifies(name):
    export = kept(name)
    entries = export["entries"]
    assert table_from_export(export).match.head.hash == entries[-1]["hash"]
    assert table_from_export(export, at=1).match.status == "playing"
    table = pickle.loads(pickle.dumps(table_from_export(export, at=4)))
    table.resign(
        next(n for n, p in enumerate(table.match.players) if p and n not in table.match.resigned)
    )
    table.play_out()
    report = verify(table.export(), receipts=[(4, entries[3]["hash"])])
    assert report.ok, report.failure
    assert report.hash != entries[-1]["hash"]


def test_only_a_sound_match_and_one_of_its_entries_make_a_table():
    export = kept("florence-base")
    for at in (0, len(export["entries"]) + 1):
        with pytest.raises(Malformed, match="from 1 to"):
            table_from_export(export, at)
    with pytest.raises(Malformed, match="fails the check `seed`"):
        table_from_export(export | {"seed": "0" * 64})
    with pytest.raises(Unreadable, match="not the export of a match"):
        table_from_export(kept("championships/season-without-matches"))
