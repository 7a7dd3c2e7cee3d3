"""Honest exports of the real games, and the tools of someone who would forge them."""

import hashlib
import json
from functools import cache

import msgspec

from podium.domain.collecting import collection
from podium.domain.games.cfr.edition import EDITION as CFR
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.games.formula_elf.edition import EDITION as ELF
from podium.domain.ledger.canonical import digest
from podium.domain.ledger.entry import Stamp
from podium.domain.matches import commands as c
from podium.domain.matches.game import Entrant
from podium.domain.matches.seats import BotSeat, HistoricalSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table
from podium.domain.registry import Registry
from podium.system.installed import seeded_box
from tests.support.log import SIGNER, proof_of

GAMES = Registry()
GUEST = "guest"
BEFORE_THE_MATCH = "2025-12-01T10:00:00.000Z"


def parsed(export):
    return json.loads(msgspec.json.encode(export))


def sign(document, signer=SIGNER):
    """Put the last entry in a signed log, as the server does."""
    last = document["entries"][-1]
    kind = "ended" if "match" in document else "granted"
    proof = proof_of(f"{kind} {last['stream']} {last['seq']} {last['hash']}", signer)
    document["proof"] = parsed(proof)
    return document


def rehash(document, renumber=True):
    """What a dishonest operator does after an edit: only deciding it again can then tell."""
    previous = bytes(32)
    for seq, entry in enumerate(document["entries"], start=1):
        entry.pop("hash", None)
        if renumber:
            entry["seq"] = seq
        body = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = hashlib.sha256(previous + body.encode()).digest()
        entry["hash"] = previous.hex()
    if "match" in document:
        document["match"] |= {"seq": len(document["entries"]), "hash": previous.hex()}
    return sign(document)


def repin(document, kind):
    """Make a match pin its edited content document."""
    first = document["entries"][0]
    content = document["content"].pop(first["command"]["content"][kind])
    document["content"][digest(content)] = content
    for terms in (first["command"], first["events"][0]):
        terms["content"][kind] = digest(content)


def find_event(document, event_type, after=0):
    """The `seq` of the first later entry that has such an event, and that event."""
    return next(
        (entry["seq"], event)
        for entry in document["entries"][after:]
        for event in entry["events"]
        if event["type"] == event_type
    )


def race_table(**options):
    """Two people and a bot. The guest sends entropy with its first move, and never again."""
    box = seeded_box(ELF, {"level": "advanced", "grid": "random", **options})
    table = Table(box, [MySeat(), OpenSeat(), BotSeat()], seed=7)
    table.submit(GUEST, c.Join(1))
    while 1 not in table.match.decisions:
        table.play_one("casual")
    table.act(1, table.match.turn(1, table.luck).legal_actions()[2], entropy="Città 🎲")
    table.play_out("casual")
    return table


def grand_prix_table():
    """One lap of CFR. The two people bid nothing, so dice settle their places on the grid."""
    seats = [MySeat(), OpenSeat(), HistoricalSeat(), HistoricalSeat()]
    table = Table(seeded_box(CFR, {"laps": 1}), seats, seed=5)
    table.submit(GUEST, c.Join(1, entropy="snow"))
    while table.match.state.phase != "plot":
        seat = next(iter(table.match.decisions))
        table.act(seat, CFR.game.default_action(table.match.state, seat))
    table.play_out()
    return table


def check_ins(player, count, at=BEFORE_THE_MATCH, box=None):
    """A player's collection after visits to the set's first sites, and its signed export."""
    box = box or seeded_box(FLORENCE)
    card_set, pinned = box.content["cards"], box.digests["cards"]
    held, entries = collection.empty_collection(player), []
    for n, site in enumerate(list(card_set.sites)[:count]):
        command = collection.CheckIn(pinned, site, 12, 30)
        entry, sealed = collection.check_in(held, card_set, command, Stamp(at, f"{n:032x}"))
        held = collection.apply(held, entry, sealed.hash)
        entries.append(sealed)
    proof = proof_of(f"granted player:{player} {count} {held.head.hash}")
    return held, collection.export_collection(player, entries, box.documents, proof)


def duel_with(grants, collections, rival=None):
    """A signed Florence match, played by the rules from whatever grants its seats are given."""
    entrants = [Entrant(grants=tuple(held)) for held in grants]
    table = Table(seeded_box(FLORENCE), [MySeat(), rival or OpenSeat()], 3, entrants=entrants)
    if rival is None:
        table.submit(GUEST, c.Join(1, entropy="snow"))
    table.play_out()
    return sign(parsed(table.export(collections)))


@cache
def _saved(name):
    if name == "race":
        return json.dumps(sign(parsed(race_table().export())))
    if name == "grand_prix":
        return json.dumps(sign(parsed(grand_prix_table().export())))
    (mine, my_export), (theirs, their_export) = check_ins(CREATOR, 3), check_ins(GUEST, 2)
    if name == "collection":
        return json.dumps(parsed(my_export))
    collections = {CREATOR: my_export, GUEST: their_export}
    return json.dumps(duel_with([mine.grants, theirs.grants], collections))


def honest(name):
    """A fresh copy of a signed `race`, `grand_prix`, `duel` or `collection`."""
    return json.loads(_saved(name))
