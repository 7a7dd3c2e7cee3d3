"""Matches played wholly by the rules, from pools that their players had no right to."""

import pytest
from msgspec.structs import replace

from podium.domain.audit import verify_export
from podium.domain.log.notes import Signer
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import CREATOR, pack_box
from podium.domain.registry import Registry
from podium.system.installed import seed_library
from tests.support.exports import (
    FLORENCE,
    GUEST,
    check_ins,
    duel_with,
    honest,
    rehash,
    sign,
)

MINE, MY_EXPORT = check_ins(CREATOR, 3)
THEIRS, THEIR_EXPORT = check_ins(GUEST, 2)
FIRST, SECOND, THIRD = MINE.grants
START = 3


def audit(document):
    return verify_export(document, Registry())


def assert_refused(document, reason, seq=START):
    failure = audit(document).failure
    assert (failure.check, failure.seq) == ("pools", seq)
    assert reason in failure.reason


def test_both_pools_are_traced_to_their_grants():
    cards = len(MINE.cards()) + len(THEIRS.cards())
    [pools] = [check for check in audit(honest("duel")).checks if check.name == "pools"]
    assert pools.ok
    assert pools.detail.startswith(f"{cards} collected cards")


def test_a_card_that_its_grant_did_not_give():
    greedy = replace(FIRST, cards=FIRST.cards + THIRD.cards)
    assert_refused(duel_with([[greedy], []], {CREATOR: MY_EXPORT}), "never granted to creator")


def test_another_player_s_grant():
    assert_refused(duel_with([THEIRS.grants, []], {GUEST: THEIR_EXPORT}), "another's stream")


@pytest.mark.parametrize("change", [{"hash": "0" * 64}, {"seq": 4}, {"seq": 0}, {"seq": -2}])
def test_a_grant_that_is_not_in_the_collection(change):
    invented = replace(FIRST, entry=replace(FIRST.entry, **change))
    assert_refused(duel_with([[invented], []], {CREATOR: MY_EXPORT}), "not in the player's")


def test_a_grant_counts_up_to_the_very_moment_of_the_start():
    held, export = check_ins(CREATOR, 1, at="2026-01-01T00:00:00.000Z")
    assert audit(duel_with([held.grants, []], {CREATOR: export})).ok
    held, export = check_ins(CREATOR, 1, at="2026-01-01T00:00:00.001Z")
    assert_refused(duel_with([held.grants, []], {CREATOR: export}), "after the match started")


def test_a_grant_of_another_card_set():
    siena = seed_library(FLORENCE)["cards"]["florence"] | {"id": "siena"}
    box = pack_box(FLORENCE, {"cards": {"siena": siena}}, {"set": "siena"})
    held, export = check_ins(CREATOR, 1, box=box)
    relabelled = replace(held.grants[0], set="florence")
    assert_refused(duel_with([[relabelled], []], {CREATOR: export}), "another card set")


def test_a_bot_with_collected_cards():
    assert_refused(duel_with([[], MINE.grants], {}, rival=BotSeat()), "bot collects no", seq=2)


def test_a_pool_that_leaves_out_an_earlier_grant():
    assert_refused(duel_with([[FIRST, THIRD], []], {CREATOR: MY_EXPORT}), "not all that its player")


@pytest.mark.parametrize("collections", [{}, {CREATOR: THEIR_EXPORT}])
def test_a_missing_collection(collections):
    assert_refused(duel_with([MINE.grants, []], collections), "lacks the collection of creator")


def test_a_collection_that_no_pool_needs():
    assert_refused(duel_with([[], []], {GUEST: THEIR_EXPORT}), "No pool needs", seq=None)


def test_a_forged_check_in_is_blamed_in_its_own_stream():
    document = honest("duel")
    document["collections"][GUEST]["entries"][1]["command"]["accuracy_m"] = 101
    rehash(document["collections"][GUEST])
    failure = audit(document).failure
    assert (failure.check, failure.stream, failure.seq) == ("rules", "player:guest", 2)


def test_grants_must_be_in_the_same_log_as_the_match():
    document = honest("duel")
    sign(document["collections"][GUEST], Signer("another.test", bytes(32)))
    failure = audit(document).failure
    assert (failure.check, failure.stream, failure.seq) == ("proof", "player:guest", 2)


def test_grants_without_a_proof_are_said_to_have_none():
    document = honest("duel")
    document["collections"][GUEST]["proof"] = None
    assert "grants_not_in_log" in [caveat.code for caveat in audit(document).not_proved]
