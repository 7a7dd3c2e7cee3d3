"""What an audit says of honest files, of proofs and receipts, and of files it cannot judge."""

import dataclasses
import random

import pytest

from podium.domain.audit import Receipt, Unreadable, verify_export
from podium.domain.audit.verify import Undecided
from podium.domain.collecting import collection
from podium.domain.ledger.entry import ENGINE
from podium.domain.log.notes import Signer
from podium.domain.matches import commands as c
from podium.domain.matches.seats import BotSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table, pack_box
from podium.domain.registry import Registry
from tests.support import exports, pig
from tests.support.exports import GUEST, honest, parsed, race_table, rehash, sign
from tests.support.log import SIGNER

GAMES = Registry([*exports.GAMES.editions.values(), pig.EDITION])
PIG = pack_box(pig.EDITION, {})
IMPOSTOR = Signer(SIGNER.key.name, bytes(32))


def codes(report):
    return {caveat.code for caveat in report.not_proved}


def test_an_honest_race_gets_its_podium_and_every_check():
    table = race_table()
    report = verify_export(honest("race"), GAMES, SIGNER.key)
    assert report.ok
    made = " ".join(check.name for check in report.checks if check.ok)
    assert made == "chain seed content rights rules complete summary proof"
    assert (report.match.result, report.match.players) == (
        table.match.result,
        (CREATOR, GUEST, None),
    )
    assert (report.seq, report.hash) == (table.match.head.seq, table.match.head.hash)
    assert [leaf.split()[0] for leaf in report.leaves] == ["started", "ended"]
    assert (report.log.index, report.log.key, report.log.pinned) == (5, SIGNER.key.text, True)
    assert not codes(report) & {"key_not_pinned", "not_in_log"}


def test_an_export_may_be_given_as_its_struct():
    export = race_table().export()
    assert verify_export(export, GAMES) == verify_export(parsed(export), GAMES)


def test_a_collection_gets_its_cards_and_a_leaf_for_each_grant():
    document = honest("collection")
    report = verify_export(document, GAMES, SIGNER.key)
    assert parsed(report.cards) == document["cards"]
    assert [leaf.split()[:3] for leaf in report.leaves] == [
        ["granted", "player:creator", str(seq)] for seq in (1, 2, 3)
    ]


def test_only_draws_before_entropy_sent_after_entry_1_are_counted():
    table = Table(PIG, [MySeat(), BotSeat()], seed=1)
    for _ in range(2):
        table.act(next(iter(table.match.decisions)), pig.PigRoll())
    while 0 not in table.match.decisions:
        table.play_one()
    early = sum(isinstance(e, pig.PigRolled) for step in table.steps for e in step.entry.events)
    table.act(0, pig.PigRoll(), entropy="snow")
    table.submit(CREATOR, c.Resign(0))
    report = verify_export(table.export(), GAMES)
    assert (report.match.draws_before_entropy, report.match.draws) == (early, early + 1)
    assert "draws_before_entropy" in codes(report)
    assert "draws_before_entropy" not in codes(verify_export(honest("duel"), GAMES))


def test_the_creator_s_entropy_in_entry_1_binds_nothing(monkeypatch):
    create = c.Create
    monkeypatch.setattr(c, "Create", lambda *terms: create(*terms, entropy="snow"))
    table = Table(PIG, [MySeat(), BotSeat()], seed=1)
    monkeypatch.undo()
    table.play_out()
    outcome = verify_export(table.export(), GAMES).match
    assert outcome.draws_before_entropy == outcome.draws > 0


def test_a_timeout_holds_at_its_deadline_and_not_a_millisecond_before():
    table = Table(PIG, [MySeat(), BotSeat()], seed=1, clock=c.Clock(30))
    table.now = "2026-01-01T00:00:30.000Z"
    table.submit(ENGINE, c.Timeout(0))
    table.submit(CREATOR, c.Resign(0))
    document = parsed(table.export())
    assert "times" in codes(verify_export(document, GAMES))
    document["entries"][2]["at"] = "2026-01-01T00:00:29.999Z"
    failure = verify_export(rehash(document), GAMES).failure
    assert (failure.check, failure.seq) == ("rights", 3)


def test_what_the_log_does_not_record_needs_no_proof_and_may_have_none():
    table = Table(PIG, [MySeat(), OpenSeat()], seed=1)
    table.submit(CREATOR, c.Abort())
    for export in (table.export(), collection.export_collection(GUEST, [], {})):
        report = verify_export(export, GAMES, SIGNER.key)
        assert (report.ok, report.leaves, "not_in_log" in codes(report)) == (True, (), True)
    assert verify_export(sign(parsed(table.export())), GAMES).failure.check == "proof"


def test_a_missing_proof_is_a_warning_unless_a_key_is_pinned():
    document = honest("race") | {"proof": None}
    assert "not_in_log" in codes(verify_export(document, GAMES))
    assert verify_export(document, GAMES, SIGNER.key).failure.check == "proof"


def test_anyone_can_sign_a_file_so_only_a_pinned_key_tells():
    document = sign(honest("race"), IMPOSTOR)
    assert "key_not_pinned" in codes(verify_export(document, GAMES))
    assert "another key" in verify_export(document, GAMES, SIGNER.key).failure.reason


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("index", lambda index: index - 1),
        ("size", lambda size: size + 1),
        ("hashes", lambda hashes: hashes[::-1]),
        ("hashes", lambda hashes: ["zz"]),
        ("checkpoint", lambda note: note.replace("\n11\n", "\n12\n")),
        ("checkpoint", lambda note: honest("duel")["proof"]["checkpoint"]),
        ("key", lambda key: IMPOSTOR.key.text),
        ("key", lambda key: 7),
    ],
)
def test_a_spoiled_proof_fails_at_the_last_entry(field, change):
    document = honest("race")
    document["proof"][field] = change(document["proof"][field])
    failure = verify_export(document, GAMES).failure
    assert (failure.check, failure.seq) == ("proof", len(document["entries"]))


def test_a_receipt_catches_a_history_rewritten_within_the_rules():
    document = honest("race")
    receipts = [Receipt(seq, document["entries"][seq - 1]["hash"]) for seq in (20, 4, 12)]
    assert verify_export(document, GAMES, receipts=receipts).ok
    assert verify_export(document, GAMES, receipts=[(9999, "0" * 64)]).failure.seq == 9999
    document["entries"][9]["salt"] = "0" * 32
    assert verify_export(rehash(document), GAMES, SIGNER.key).ok
    failure = verify_export(document, GAMES, SIGNER.key, receipts).failure
    assert (failure.check, failure.seq) == ("receipts", 12)


@pytest.mark.parametrize(
    ("edit", "check"),
    [
        (lambda file: file.update(winner="me"), "format"),
        (lambda file: file["match"].update(winner="me"), "summary"),
        (lambda file: file["match"].update(rules=2), "summary"),
        (lambda file: file["match"].update(id="another"), "chain"),
        (lambda file: file["content"].update(spare={}), "content"),
        (lambda file: file["content"].clear(), "content"),
        (lambda file: file["entries"].clear(), "complete"),
        (lambda file: file.update(seed=file["seed"].upper()), "seed"),
        (lambda file: file["entries"][0]["command"].update(rules=2), "chain"),
    ],
)
def test_nothing_in_a_file_goes_unchecked(edit, check):
    document = honest("race")
    edit(document)
    assert verify_export(document, GAMES).failure.check == check


@pytest.mark.parametrize("terms", [{"game": "chess"}, {"rules": 99}])
def test_unknown_rules_are_unreadable_and_no_forgery(terms):
    document = honest("race")
    document["entries"][0]["command"] |= terms
    with pytest.raises(Unreadable, match="does not know"):
        verify_export(rehash(document), GAMES)


@pytest.mark.parametrize(
    "document",
    [None, [], {}, {"format": []}, {"format": "podium-match/99"}, {"format": "podium-match/1"}],
)
def test_what_is_no_export_is_unreadable(document):
    with pytest.raises(Unreadable):
        verify_export(document, GAMES)


def test_rules_that_crash_give_no_verdict():
    table = Table(PIG, [BotSeat(), BotSeat()], seed=1)
    table.play_out()
    broken = dataclasses.replace(pig.EDITION, check_lineup=lambda lineup: lineup.content["track"])
    with pytest.raises(Undecided, match="KeyError"):
        verify_export(table.export(), Registry([broken]))


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("export", ["race", "grand_prix", "duel", "collection"])
def test_no_value_anywhere_can_be_changed_unnoticed_or_trip_the_rules(export):
    luck, document = random.Random(export), honest(export)
    strangers = [None, True, -1, 7, 2**53, 1.5, "", "\x1b[2J", [], [[]], {}, {"type": "act"}]
    outside_content = [
        (holder, key)
        for holder, key in places({**document, "content": {}, "collections": {}})
        if key not in (*document, "collections", "id")
    ]
    for holder, key in luck.sample(outside_content, 40):
        honest_value = holder[key]
        holder[key] = luck.choice([s for s in strangers if s != honest_value])
        assert not verify_export(document, GAMES).ok, (key, holder[key])
        holder[key] = honest_value
    assert verify_export(document, GAMES).ok
