"""An operator who has the database and the log's key, and mends every hash, is still caught."""

import pytest
from msgspec.structs import replace

from podium.domain.audit import verify_export
from podium.domain.games.cfr.edition import EDITION as CFR
from podium.domain.games.formula_elf.edition import EDITION as ELF
from podium.domain.ledger.entry import ENGINE
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.refusals import Refusal
from podium.domain.signing.ed25519 import has_small_order
from podium.system.installed import installed_games
from podium.system.resuming import table_from_export
from tests.support.exports import rehash
from tests.support.log import SIGNER
from tests.support.signed_table import KEYS, NOW, SignedTable, enclosed, honest_signed
from tests.support.signing import Key

PINNED = {player: [key.hex] for player, key in KEYS.items()}


def audit(document, **options):
    return verify_export(document, installed_games(), SIGNER.key, **options)


def caught(document, **options):
    failure = audit(document, **options).failure
    return failure.check, failure.seq, failure.reason


def codes(report):
    return {caveat.code for caveat in report.not_proved}


def refusal_of(table, actor, command):
    with pytest.raises(Refusal) as refusal:
        table.submit(actor, command)
    return refusal.value.code


def test_an_honest_match_has_a_fair_deal_and_every_command_signed():
    document = honest_signed()
    report = audit(document, player_keys=PINNED)
    assert (document["format"], report.match.fair_deal) == ("podium-match/2", True)
    assert report.match.draws_before_entropy == 0
    sent = [e["actor"] for e in document["entries"][2:]]
    counts = [(each.seat, each.commands, each.signed) for each in report.match.signed]
    assert counts == [(n, sent.count(p), sent.count(p)) for n, p in enumerate(KEYS)]
    assert codes(report) == {"server_knew_seed", "key_dates", "one_export", "pool_complete"}
    assert "player_keys_not_pinned" in codes(audit(document))


def a_move_of_its_own(table):
    table.force(*table.move())


def another_move_under_the_signature(table):
    player, meant = table.move()
    other = table.move(choice=-1)[1]
    assert other.action != meant.action
    table.force(player, replace(other, signature=table.signed(player, meant).signature))


def other_entropy_under_the_signature(table):
    player, meant = table.move()
    table.force(player, replace(table.signed(player, meant), entropy="aimed"))


def the_signature_of_the_rival(table):
    player, meant = table.move()
    table.force(player, table.signed("ada" if player == "bea" else "bea", meant))


def a_signature_from_another_match(table):
    player, meant = table.move()
    table.force(player, table.signed(player, meant, stream="match:other"))


def a_signature_with_a_payload_of_its_own(table):
    player, meant = table.move()
    own = table.signed(player, meant).signature.rpartition(".")[0]
    old = table.signed(player, meant, seq=1).signature.rpartition(".")[2]
    table.force(player, replace(meant, signature=f"{own}.{old}"))


@pytest.mark.parametrize(
    ("trick", "reason"),
    [
        (a_move_of_its_own, "promised"),
        (another_move_under_the_signature, "another `action`"),
        (other_entropy_under_the_signature, "another `entropy`"),
        (the_signature_of_the_rival, "not one of the player's"),
        (a_signature_from_another_match, "another `stream`"),
        (a_signature_with_a_payload_of_its_own, "does not fit"),
    ],
)
def test_a_move_that_the_player_did_not_sign(trick, reason):
    table = SignedTable().deal()
    trick(table)
    check, seq, said = caught(table.play().export())
    assert (check, seq) == ("signatures", 6)
    assert reason in said


def test_a_signed_move_that_is_repeated():
    table = SignedTable(edition=ELF).deal().play(1)
    first = table.steps[-1].entry
    while (table.move()[0], table.move()[1].action) != (first.actor, first.command.action):
        table.play(1)
    table.force(first.actor, first.command)
    seq = len(table.steps)
    check, at, reason = caught(table.play().export())
    assert (check, at, "from before" in reason) == ("signatures", seq, True)


def test_a_signed_move_that_is_dropped_for_a_timeout():
    honest, table = SignedTable().deal().play(), SignedTable().deal()
    table.now = later(NOW, 30)
    table.submit(ENGINE, c.Timeout(honest.steps[5].entry.command.seat))
    # With nothing signed after it, only the player's receipt shows the loss.
    table.submit(ENGINE, c.Remove(0, "banned"))
    assert audit(table.export()).ok
    assert caught(table.export(), receipts=[(6, honest.steps[5].sealed.hash)])[0] == "receipts"
    document = honest.export()
    document["entries"][5] = table.export()["entries"][5]
    for entry in document["entries"][6:]:
        entry["at"] = table.now
    assert caught(rehash(document))[:2] == ("signatures", 7)


@pytest.mark.parametrize("seq", [1, 2, 5, 9])
def test_any_change_before_a_signed_move(seq):
    document = honest_signed()
    document["entries"][seq - 1]["salt"] = "f" * 32
    check, at, reason = caught(rehash(document))
    assert (check, at, "saw another entry" in reason) == ("signatures", max(seq + 1, 3), True)


def test_signatures_that_are_stripped_after_a_promise():
    document = honest_signed()
    for entry in document["entries"][5:]:
        entry["command"].pop("signature", None)
    assert caught(rehash(document))[:2] == ("signatures", 6)


def test_with_every_signature_stripped_the_report_says_so_and_a_receipt_fails():
    document = honest_signed()
    receipt = (3, document["entries"][2]["hash"])
    for entry in document["entries"]:
        entry["command"].pop("signature", None)
    assert caught(rehash(document))[0] == "signatures"
    del document["keys"]
    report = audit(document)
    assert ([each.signed for each in report.match.signed], report.match.fair_deal) == (
        [0, 0],
        False,
    )
    assert codes(report) >= {"commands_unsigned", "deal_not_fair"}
    assert caught(document, receipts=[receipt])[0] == "receipts"


def test_a_key_of_its_own():
    table = SignedTable()
    table.keys["bea"] = Key()
    document = table.deal().play().export()
    assert audit(document).ok
    assert caught(document, player_keys=PINNED)[:2] == ("signatures", 4)
    document["keys"][1]["proof"] = None
    assert caught(document)[0] == "proof"
    document["keys"][1] = enclosed("bea", KEYS["bea"])
    assert caught(document)[:2] == ("signatures", 4)


def test_a_start_before_the_entropy_or_the_time():
    table = SignedTable()
    table.submit("ada", table.signed("ada", c.Stir(entropy="mine")))
    table.now = later(NOW, 10)
    table.start()
    document = table.play().export()
    report = audit(document)
    assert (report.ok, report.match.fair_deal) == (True, False)
    document["entries"][3]["at"] = later(NOW, 9)
    assert caught(rehash(document))[:2] == ("rights", 4)


def test_a_deal_takes_one_stir_from_each_person_and_nothing_else():
    table = SignedTable(sign_all=False)
    table.submit("ada", c.Stir(entropy="once"))
    for actor, command in [
        ("ada", c.Stir(entropy="twice")),
        ("ada", c.Abort()),
        ("ada", c.Resign(0)),
        ("bea", c.Leave(1)),
        (ENGINE, c.Abort()),
        (ENGINE, c.Remove(1, "banned")),
    ]:
        assert refusal_of(table, actor, command) == "dealing"
    assert refusal_of(table, "cy", c.Stir(entropy="mine")) == "not_your_seat"
    assert refusal_of(table, "bea", c.Stir()) == "malformed"
    table.submit("bea", table.signed("bea", c.Stir(entropy="once")))
    table.start()
    assert refusal_of(table, ENGINE, c.Remove(1, "banned")) == "not_your_seat"
    assert not audit(table.play().export()).match.fair_deal


def test_a_signature_outlives_a_rivals_choice_and_not_its_own_decision():
    table = SignedTable(edition=CFR).deal()
    seen = len(table.steps)
    early = table.signed(*table.move(0), seq=seen - 1)
    assert refusal_of(table, "ada", early) == "stale_decision"
    for seat in (0, 1):
        player, command = table.move(seat)
        table.submit(player, table.signed(player, command, seq=seen))
    assert len(table.steps) == seen + 2


def test_the_keys_of_small_order_are_known():
    prime = 2**255 - 19
    d = -121665 * pow(121666, -1, prime)

    def doubled(y):
        xx = (y * y - 1) * pow(d * y * y + 1, -1, prime)
        return (y * y + xx) * pow(2 + xx - y * y, -1, prime) % prime

    first = "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"
    ys = [int.from_bytes(bytes.fromhex(first), "little")]
    ys += [prime - ys[0], doubled(ys[0]), doubled(doubled(ys[0])), doubled(prime - 1)]
    assert ys[2:] == [0, prime - 1, 1]
    for y in [*ys, prime, prime + 1]:
        assert all(has_small_order((y + x).to_bytes(32, "little").hex()) for x in (0, 2**255))
    assert not has_small_order(KEYS["ada"].hex)


def test_a_table_plays_on_from_a_signed_export():
    table = table_from_export(honest_signed(), at=8)
    assert table.match.state == SignedTable().deal().play(3).match.state
    table.play_out()
    assert verify_export(table.export(), installed_games()).ok
