"""The kept exports of championships verify for ever, and no edit of one does."""

import json
from pathlib import Path

import pytest

from podium.domain.audit import verify_export
from podium.domain.log.notes import VerifierKey
from podium.domain.registry import Registry
from tests.support.exports import find_event, rehash
from tests.support.log import SIGNER

KEPT = Path(__file__).parents[2] / "exports" / "championships"


def kept(name="round-robin"):
    return json.loads((KEPT / f"{name}.json").read_bytes())


def rehashed(document):
    del rehash(document)["proof"]
    document["championship"]["hash"] = document["entries"][-1]["hash"]
    return document


def failure_of(document, **options):
    failure = verify_export(document, Registry(), **options).failure
    return failure.check, failure.reason


def change_terms(document, **changes):
    first = document["entries"][0]
    for holder in (first["command"], first["events"][0]):
        holder["terms"] |= changes


def change_citation(document, **changes):
    seq, event = find_event(document, "championship.match_scored")
    for holder in (event, document["entries"][seq - 1]["command"]):
        holder["cited"] |= changes


def swap_two_matches(document):
    first, second, _ = document["matches"]
    document["matches"] |= {first: document["matches"][second]}


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.json")), ids=lambda path: path.stem)
def test_a_kept_championship_verifies(path):
    report = verify_export(kept(path.stem), Registry())
    assert report.ok, report.failure
    assert report.championship.status == "finished"


FORGERIES = {
    "the table": (
        lambda d: d["championship"]["standings"][0].update(points=99),
        "summary",
        "standings[0].points",
    ),
    "an award": (
        lambda d: find_event(d, "championship.match_scored")[1]["awards"][0].update(points=3),
        "rules",
        "awards[0].points",
    ),
    "the draw": (lambda d: d["entries"][0]["events"][0]["fixtures"].reverse(), "rules", "fixtures"),
    "who scored": (lambda d: d["entries"][-1].update(actor="someone"), "rights", "the engine"),
    "the options": (
        lambda d: change_terms(d, rounds=[{"options": {"set": "other"}}]),
        "matches",
        "`options.set`",
    ),
    "the clock": (lambda d: change_terms(d, clock={"seconds_per_decision": 5}), "matches", "clock"),
    "the bot's level": (
        lambda d: change_terms(
            d,
            entrants=[
                *d["entries"][0]["command"]["terms"]["entrants"][:2],
                {"type": "bot", "level": "strong"},
            ],
        ),
        "matches",
        ".level`",
    ),
    "the cited hash": (lambda d: change_citation(d, hash="0" * 64), "matches", "`cited.hash`"),
    "an absence": (lambda d: change_citation(d, absent=[0]), "matches", "`cited.absent[0]`"),
    "a match left out": (lambda d: d["matches"].popitem(), "matches", "the file lacks"),
    "a match added": (lambda d: d["matches"].update(x={}), "matches", "No entry cites"),
    "another match": (swap_two_matches, "matches", "not that finished match"),
    "a match's entry": (
        lambda d: next(iter(d["matches"].values()))["entries"][1].update(salt="0" * 32),
        "matches",
        "Its hash",
    ),
}


@pytest.mark.parametrize(("forge", "check", "said"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_is_caught_though_it_is_hashed_again(forge, check, said):
    forge(document := kept())
    found, reason = failure_of(rehashed(document))
    assert found == check
    assert said in reason


def test_keys_and_receipts():
    document = kept()
    key = VerifierKey.parse(next(iter(document["matches"].values()))["proof"]["key"])
    assert verify_export(document, Registry(), key, [(2, document["entries"][1]["hash"])]).ok
    assert failure_of(document, key=SIGNER.key)[0] == "matches"
    assert failure_of(document | {"matches": {}}, key=key)[0] == "proof"
    assert failure_of(document, receipts=[(2, "0" * 64)])[0] == "receipts"


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from places_in(value[key])


def test_no_odd_value_in_a_command_trips_the_rules():
    document, judged = kept("season-without-matches"), 0
    for entry in document["entries"]:
        for holder, key in list(places_in(entry["command"])):
            honest = holder[key]
            for odd in (-1, 99, None, [], "x"):
                holder[key] = odd
                report = verify_export(rehashed(json.loads(json.dumps(document))), Registry())
                judged += 1
                assert report.ok == (odd == honest), (entry["seq"], key, odd)
            holder[key] = honest
    assert judged > 300
