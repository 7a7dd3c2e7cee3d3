"""A signed Florence match in memory, and an operator who writes it again with all its powers."""

import hashlib
import json
from functools import cache

from msgspec.structs import replace

from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.ledger.entry import ENGINE, Stamp
from podium.domain.log.records import key_of
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.export import export_match
from podium.domain.matches.game import Entrant
from podium.domain.matches.seats import InviteSeat, MySeat
from podium.domain.matches.signatures import Known
from podium.domain.signing import keys
from podium.system.installed import seeded_box
from tests.support.exports import parsed, sign
from tests.support.log import SIGNER, proof_of
from tests.support.signing import Key

NOW = "2026-01-01T00:00:00.000Z"
PLAYERS = ("ada", "bea")
KEYS = {player: Key(hashlib.sha256(player.encode()).digest()) for player in PLAYERS}


def enclosed(player, key):
    command = keys.RegisterKey(**key.registration(player), log_size=0)
    sealed = keys.decide(keys.empty_keyring(player), command, Stamp(NOW, "0" * 32))
    records = SIGNER.named(key_of("records", SIGNER.key).name)
    proof = proof_of(f"keyed keys:{player} 1 {sealed.hash}", records)
    return {"entry": parsed(sealed.with_hash()), "previous": "0" * 64, "proof": parsed(proof)}


class SignedTable:
    """Ada and Bea are seated as the queue seats people, and the match waits for their entropy."""

    def __init__(self, seed=bytes(32), edition=FLORENCE, sign_all=True):
        self.box = box = seeded_box(edition)
        self.now, self.keys, self.sign_all = NOW, dict(KEYS), sign_all
        seats = (MySeat(), InviteSeat("bea"))
        create = c.Create(
            edition.id, edition.rules, box.options, box.digests, seats, False, c.Clock(30), 10
        )
        stamp = Stamp(NOW, "0" * 32)
        self.steps = [referee.open_match("m", edition, box.content, seed, "ada", create, stamp)]
        self.submit("bea", c.Join(1, ready=True))

    @property
    def match(self):
        return self.steps[-1].match

    def signed(self, player, command, seq=None, **changes):
        head = self.steps[(seq or len(self.steps)) - 1].match.head
        fields = {k: v for k, v in parsed(command).items() if k in ("type", "action", "entropy")}
        payload = {"stream": head.stream, "seq": head.seq, "hash": head.hash} | fields
        payload |= {"sign_all": self.sign_all} | changes
        return replace(command, signature=self.keys[player].jws(payload))

    def submit(self, actor, command, match=None):
        pairs = [(player, key.hex) for player, key in self.keys.items()]
        known = Known(pairs, {step.sealed.seq: step.sealed.hash for step in self.steps})
        stamp = Stamp(self.now, f"{len(self.steps):032x}")
        self.steps.append(referee.execute(match or self.match, actor, command, stamp, known))

    def start(self):
        self.submit(ENGINE, referee.start_command(self.match, [Entrant()] * 2))

    def deal(self):
        for player in PLAYERS:
            self.submit(player, self.signed(player, c.Stir(entropy=f"from {player}")))
        self.start()
        return self

    def move(self, seat=None, choice=0):
        """A player who is to act, and an unsigned command of theirs."""
        seat = next(iter(self.match.decisions)) if seat is None else seat
        action = self.match.turn(seat, SeededChance(b"")).legal_actions()[choice]
        return PLAYERS[seat], c.Act(seat, action, entropy=f"at {len(self.steps)}")

    def play(self, moves=10_000):
        for _ in range(moves):
            if not self.match.over:
                player, command = self.move()
                self.submit(player, self.signed(player, command))
        return self

    def force(self, actor, command):
        """The entry of a referee that checks no signature, as a dishonest operator can make it."""
        lax = replace(self.match, sign_all=frozenset())
        self.submit(actor, replace(command, signature=None), lax)
        entry = replace(self.steps.pop().entry, command=command)
        sealed = referee.seal(lax.head, entry)
        after = referee.advance(referee.evolve(lax, entry.events), entry, sealed.hash)
        self.steps.append(referee.Step(entry, sealed, after))

    def export(self):
        entries = [step.sealed for step in self.steps]
        document = parsed(export_match(self.match, entries, self.box.documents))
        signers = {step.entry.actor for step in self.steps if step.entry.command.signature}
        document["keys"] = [enclosed(player, self.keys[player]) for player in sorted(signers)]
        return sign(document)


@cache
def _saved():
    return json.dumps(SignedTable().deal().play().export())


def honest_signed():
    return json.loads(_saved())
