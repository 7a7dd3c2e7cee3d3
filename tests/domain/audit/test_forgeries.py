"""Each forgery is made twice: plainly, and by an operator who rehashes it and signs it again."""

import copy

import pytest

from podium.domain.audit import verify_export
from podium.domain.audit.proof import check_inclusion
from podium.domain.log.leaves import Leaf
from tests.support.exports import GAMES, GUEST, find_event, honest, rehash, repin
from tests.support.log import SIGNER

FORGERIES = []


def forgery(export, check, reason, plainly="chain"):
    """Registers an edit, which returns the `seq` of the entry that must be blamed."""

    def register(edit):
        FORGERIES.append(pytest.param(export, edit, check, reason, plainly, id=edit.__name__))
        return edit

    return register


def entry(document, seq):
    return document["entries"][seq - 1]


def action_of(document, action_type, actor=None):
    return next(
        (written["seq"], written["command"]["action"])
        for written in document["entries"]
        if written["command"].get("action", {}).get("type") == action_type
        and actor in (None, written["actor"])
    )


@forgery("race", "rules", "faces[0]` is")
def a_changed_die(document):
    seq, rolled = find_event(document, "elf.dice_rolled", after=20)
    rolled["faces"][0] = rolled["faces"][0] % 6 + 1
    return seq


@forgery("grand_prix", "rules", "dice[1]` is")
def a_changed_die_of_a_test(document):
    seq, rolled = find_event(document, "cfr.rolled")
    rolled["dice"][1] = rolled["dice"][1] % 6 + 1
    return seq


@forgery("grand_prix", "rules", "speed` is")
def a_historical_driver_held_back(document):
    seq, paced = find_event(document, "cfr.paced")
    paced["speed"] -= 20
    return seq


@forgery("grand_prix", "rules", "(rule C4)")
def a_plot_beyond_the_car(document):
    seq, plot = action_of(document, "cfr.plot")
    plot["speed"] = 200
    return seq


@forgery("race", "rules", "(rule E8)")
def an_illegal_move(document):
    seq, move = action_of(document, "elf.move")
    move["path"] += move["path"][-1:] * 7
    find_event(document, "elf.moved", after=seq - 1)[1]["path"] = move["path"]
    return seq


@forgery("duel", "rules", "(rule F7)")
def a_card_played_that_is_not_in_the_hand(document):
    seq, play = action_of(document, "florence.play")
    play["card"] = find_event(document, "florence.played")[1]["card"] = "mona-lisa"
    return seq


@forgery("duel", "rules", "card` is")
def a_changed_draw(document):
    seq, drew = find_event(document, "florence.drew")
    drew["card"] = entry(document, seq)["events"][2]["card"]
    return seq


@forgery("race", "rules", "podium[0].seat` is")
def a_swapped_podium(document):
    seq, ended = find_event(document, "match.ended")
    first, second, _ = ended["result"]["podium"]
    first["seat"], second["seat"] = second["seat"], first["seat"]
    document["match"]["result"] = ended["result"]
    return seq


@forgery("duel", "rules", "podium[1].score` is")
def a_changed_score(document):
    seq, ended = find_event(document, "match.ended")
    ended["result"]["podium"][1]["score"] += 1
    document["match"]["result"] = ended["result"]
    return seq


@forgery("race", "summary", "`match.result.podium[0].seat` is", plainly="summary")
def a_podium_swapped_in_the_summary_alone(document):
    document["match"]["result"]["podium"].reverse()
    document["match"]["result"]["podium"][0] |= {"place": 1, "score": 2}
    return len(document["entries"])


@forgery("duel", "pools", "never granted to guest")
def a_card_never_granted(document):
    seq, started = find_event(document, "match.started")
    mine, theirs = started["facts"]["pools"]
    theirs["collected"] = mine["collected"]
    entry(document, seq)["command"]["facts"] = started["facts"]
    return seq


@forgery("race", "rights", "creator may not do this")
def an_action_by_the_wrong_player(document):
    seq, _ = action_of(document, "elf.move", GUEST)
    entry(document, seq)["actor"] = "creator"
    return seq


@forgery("race", "rights", "engine may not do this")
def an_action_by_the_engine_for_a_person(document):
    seq, _ = action_of(document, "elf.move", GUEST)
    entry(document, seq)["actor"] = "engine"
    return seq


@forgery("race", "rights", "has not run out")
def a_timeout_with_no_clock(document):
    seq, _ = action_of(document, "elf.move", GUEST)
    entry(document, seq).update(actor="engine", command={"type": "timeout", "seat": 1})
    return seq


@forgery("race", "rules", "Roll your dice now")
def a_dropped_entry(document):
    seq, _ = action_of(document, "elf.roll")
    del document["entries"][seq - 1]
    return seq


@forgery("race", "rules", "You have rolled")
def a_repeated_entry(document):
    seq, _ = action_of(document, "elf.roll")
    document["entries"].insert(seq, copy.deepcopy(entry(document, seq)))
    return seq + 1


@forgery("race", "rules", "Roll your dice now")
def two_entries_reordered(document):
    seq, _ = action_of(document, "elf.roll")
    document["entries"].insert(seq, document["entries"].pop(seq - 1))
    return seq


@forgery("race", "complete", "the match is not over", plainly="complete")
def the_end_cut_off(document):
    del document["entries"][30:]
    return 31


@forgery("race", "complete", "follows the end")
def an_entry_after_the_end(document):
    document["entries"].append(copy.deepcopy(document["entries"][-1]))
    return len(document["entries"])


@forgery("race", "rules", 'is absent, and should be {"result"')
def an_ending_left_out(document):
    document["entries"][-1]["events"].pop()
    return len(document["entries"])


@forgery("race", "seed", "not the one that it committed to", plainly="seed")
def a_wrong_seed(document):
    document["seed"] = "00" * 32
    return 1


@forgery("race", "rules", "faces[")
def changed_entropy(document):
    next(e for e in document["entries"] if "entropy" in e["command"])["command"]["entropy"] = "x"
    return find_event(document, "elf.dice_rolled")[0]


@forgery("race", "content", 'ask for the track "snowflake"')
def options_that_name_another_track(document):
    for terms in (entry(document, 1)["command"], entry(document, 1)["events"][0]):
        terms["options"]["track"] = "snowflake"
    return 1


@forgery("race", "rules", "A rated match needs a clock")
def a_match_made_rated(document):
    for terms in (entry(document, 1)["command"], entry(document, 1)["events"][0]):
        terms["rated"] = True
    return 1


@forgery("race", "rules", "`events[0].note` is")
def an_unknown_field_in_an_event(document):
    entry(document, 9)["events"][0]["note"] = "trust me"
    return 9


@forgery("race", "rules", "unknown field `note`")
def an_unknown_field_in_a_command(document):
    entry(document, 9)["command"]["note"] = "trust me"
    return 9


@forgery("race", "rules", "is true, and should be 1")
def true_in_place_of_one(document):
    seq, started = find_event(document, "elf.round_started")
    started["round"] = True
    return seq


@forgery("race", "rules", "is 1.0, and should be 1")
def a_float_in_place_of_an_integer(document):
    seq, started = find_event(document, "elf.round_started")
    started["round"] = 1.0
    return seq


@forgery("duel", "rules", "2^53")
def a_number_beyond_the_ledger_s_range(document):
    seq, _ = find_event(document, "match.started")
    entry(document, seq)["command"]["facts"]["pools"][0]["grants"][0]["seq"] = 2**53
    return seq


@forgery("collection", "rules", 'is "florin", and should be absent')
def a_check_in_that_grants_too_much(document):
    entry(document, 2)["events"][0]["cards"].append("florin")
    return 2


@forgery("collection", "rules", "m from the site")
def a_check_in_from_far_away(document):
    entry(document, 2)["command"]["distance_m"] = 20_000
    return 2


@forgery("collection", "rules", "already had every card")
def a_site_collected_twice(document):
    document["entries"].append(copy.deepcopy(entry(document, 1)))
    return 4


@forgery("collection", "rights", "guest cannot check in for creator")
def a_check_in_by_another_player(document):
    entry(document, 3)["actor"] = GUEST
    return 3


@forgery("collection", "summary", "`cards[0].card` is", plainly="summary")
def a_card_changed_in_the_list_alone(document):
    document["cards"][0]["card"] = "mona-lisa"


def failure_of(document):
    report = verify_export(document, GAMES, SIGNER.key)
    assert not report.ok
    assert [check.name for check in report.checks if not check.ok] == [report.failure.check]
    assert report.match is report.cards is None
    return report


@pytest.mark.parametrize(("export", "edit", "check", "reason", "plainly"), FORGERIES)
def test_a_plain_forgery_fails_at_its_entry(export, edit, check, reason, plainly):
    document = honest(export)
    seq = edit(document)
    if edit is changed_entropy:
        seq = next(e["seq"] for e in document["entries"] if "entropy" in e["command"])
    failure = failure_of(document).failure
    assert (failure.check, failure.seq) == (plainly, seq)


@pytest.mark.parametrize(("export", "edit", "check", "reason", "plainly"), FORGERIES)
def test_a_forgery_with_a_sound_chain_and_proof_fails_too(export, edit, check, reason, plainly):
    document = honest(export)
    seq = edit(document)
    last = rehash(document)["entries"][-1]
    kind = "granted" if export == "collection" else "ended"
    leaf = Leaf(kind, last["stream"], last["seq"], last["hash"])
    assert check_inclusion(document["proof"], leaf, SIGNER.key).pinned

    report = failure_of(document)
    assert (report.checks[0].name, report.checks[0].ok) == ("chain", True)
    assert (report.failure.check, report.failure.seq) == (check, seq)
    assert reason in report.failure.reason


@pytest.mark.parametrize("export", ["race", "grand_prix", "duel", "collection"])
def test_the_forger_s_tools_alone_change_nothing(export):
    assert rehash(honest(export)) == honest(export)
    assert verify_export(honest(export), GAMES, SIGNER.key).ok


def test_a_changed_track_fails_by_its_digest_or_else_at_the_first_move_that_it_alters():
    document = honest("race")
    seq, moved = next(
        (written["seq"], event)
        for written in document["entries"]
        for event in written["events"]
        if event["type"] == "elf.moved" and len(event["path"]) > 2
    )
    [track] = document["content"].values()
    next(space for space in track["spaces"] if space["id"] == moved["path"][1])["sharp"] = 1
    failure = failure_of(document).failure
    assert (failure.check, failure.seq) == ("content", 1)

    repin(document, "track")
    failure = failure_of(rehash(document)).failure
    assert (failure.check, failure.seq) == ("rules", seq)
    assert "`events[0].path[2]` is" in failure.reason


def test_a_track_that_breaks_the_rules_of_tracks_is_not_played():
    document = honest("race")
    [track] = document["content"].values()
    track["spaces"][0]["next"] = ["nowhere"]
    repin(document, "track")
    failure = failure_of(rehash(document)).failure
    assert (failure.check, failure.seq) == ("content", 1)
    assert "nowhere, which is no space" in failure.reason


def test_another_seed_with_its_commitment_fails_at_the_first_draw():
    document = honest("duel")
    document["seed"] = "00" * 32
    zeros = "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925"
    entry(document, 1)["events"][0]["seed_commitment"] = zeros
    failure = failure_of(rehash(document)).failure
    assert (failure.check, failure.seq) == ("rules", find_event(document, "florence.drew")[0])


def test_of_two_forgeries_the_earlier_is_named():
    document = honest("race")
    seq = a_changed_die(document)
    rehash(document)
    entry(document, seq + 5)["salt"] = "0" * 32
    assert failure_of(document).failure.seq == seq


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("v", 2, "version is 2"),
        ("v", True, "$.v"),
        ("stream", "match:another", "belongs to the stream"),
        ("seq", 9.0, "$.seq"),
        ("seq", 10, "missing, repeated or out of order"),
        ("at", "2025-12-31T23:59:59.999Z", "is before"),
        ("at", "2026-01-01T00:00:00Z", "to the millisecond"),
        ("at", "2026-02-30T00:00:00.000Z", "to the millisecond"),
        ("salt", "", "$.salt"),
        ("salt", "A" * 32, "$.salt"),
        ("salt", "a" * 32 + "\n", "$.salt"),
        ("actor", "Ada Lovelace", "$.actor"),
        ("note", "trust me", "unknown field `note`"),
    ],
)
def test_an_ill_formed_entry_fails_though_it_is_hashed(field, value, reason):
    document = honest("race")
    entry(document, 9)[field] = value
    failure = failure_of(rehash(document, renumber=False)).failure
    assert (failure.check, failure.seq) == ("chain", 9)
    assert reason in failure.reason
