"""What an audit holds a historical driver to (H8). Each forgery is hashed and signed again."""

import pytest

from podium.domain.audit import verify_export
from podium.domain.matches.seats import HistoricalSeat
from podium.domain.matches.table import Table
from tests.support.cfr import box
from tests.support.exports import GAMES, parsed, rehash


@pytest.fixture(scope="module")
def race():
    table = Table(box("monaco", 1), [HistoricalSeat()] * 2, 1)
    table.play_out()
    return table.export()


def first(document, action_type, event_type, **fields):
    return next(
        (entry, event)
        for entry in document["entries"]
        if entry["command"].get("action", {}).get("type") == action_type
        for event in entry["events"]
        if event["type"] == event_type and fields.items() <= event.items()
    )


def blamed(document):
    failure = verify_export(rehash(document), GAMES).failure
    return failure.check, failure.seq


@pytest.mark.parametrize(
    ("event_type", "field"),
    [("cfr.tactic_rolled", "tactic"), ("cfr.paced", "target"), ("cfr.paced", "speed")],
)
def test_h8_an_audit_works_a_pace_out_again(race, event_type, field):
    entry, event = first(document := parsed(race), "cfr.pace", event_type)
    event[field] += 20
    assert blamed(document) == ("rules", entry["seq"])


def test_h8_an_audit_refuses_a_route_that_is_not_legal(race):
    entry, chosen = first(document := parsed(race), "cfr.move", "cfr.route_chosen")
    chosen["path"] = entry["command"]["action"]["path"] = chosen["path"][::-1] * 2
    assert blamed(document) == ("rules", entry["seq"])


def test_h8_an_audit_refuses_a_corner_that_is_not_paid_for(race):
    entry, paid = first(document := parsed(race), "cfr.move", "cfr.paid", reason="corner", wear=1)
    paid["wear"] = 0
    assert blamed(document) == ("rules", entry["seq"])


def test_h8_an_audit_accepts_a_route_of_poor_judgement(race):
    table = Table(box("monaco", 1), [HistoricalSeat()] * 2, 1)
    while not table.match.over:
        (seat,) = table.match.decisions
        table.act(seat, table.match.turn(seat, table.luck).legal_actions()[0])
    assert table.export() != race
    assert verify_export(rehash(parsed(table.export())), GAMES).ok
