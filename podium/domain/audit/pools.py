"""Traces every collected card that a seat brought to a match back to the check-in that gave it."""

from dataclasses import dataclass, field
from typing import Any

from podium.domain.audit.collection import (
    SoundCollection,
    audit_collection,
    note_unproved_visits,
)
from podium.domain.audit.files import CollectionFile, check_no_other_fields, read_outline
from podium.domain.audit.findings import Fault, Findings, counted, shown
from podium.domain.audit.proof import check_inclusion
from podium.domain.audit.report import Unreadable
from podium.domain.audit.rulings import SoundRevocation, read_revocation
from podium.domain.games.florence.cards import CARDS
from podium.domain.ledger.entry import player_stream
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.log.records import RULED, key_of
from podium.domain.matches.game import Entrant, Grant, GrantRef, Pool
from podium.domain.matches.match import Match
from podium.domain.records import JsonObject
from podium.domain.rulings.rulings import unrevoked


@dataclass
class Pools:
    """A match export's `collections` and `revocations`, and what the start needed of them."""

    documents: JsonObject
    revocations: JsonObject = field(default_factory=dict)
    _revoked: dict[str, SoundRevocation] = field(default_factory=dict)
    _traced: dict[str, SoundCollection] = field(default_factory=dict)

    def trace(self, started: Match, findings: Findings) -> None:
        assert started.setup is not None
        edition = started.edition
        pools = tuple(edition.pools(started.setup.facts))
        if not pools:
            return
        entrants = [
            Entrant(grants=self._grants_behind(started, seat, pool))
            for seat, pool in enumerate(pools)
        ]
        due = edition.pools(edition.facts(started.lineup, entrants))
        for seat, (pool, due_pool) in enumerate(zip(pools, due, strict=True)):
            if pool != due_pool:
                reason = f"The pool of seat {seat} is not all that its player had collected."
                raise Fault("pools", started.head.seq, reason)
        cards = counted(sum(len(pool.collected) for pool in pools), "collected card")
        findings.passed("pools", f"{cards}, each granted to its seat's player before the start.")
        if self._traced:
            note_unproved_visits(findings)
        detail = "Only a player's whole collection shows that their pool left no late card out."
        findings.not_proved("pool_complete", detail)

    def check_none_spare(self) -> None:
        if spare := self.documents.keys() - self._traced.keys():
            raise Fault("pools", None, f"No pool needs the collection of {shown(min(spare))}.")
        if spare := self.revocations.keys() - self._revoked.keys():
            raise Fault("pools", None, f"No pool needs the revocation of {shown(min(spare))}.")

    def check_proofs(self, key: VerifierKey | None, findings: Findings) -> None:
        for player, sound in self._traced.items():
            self._check_proof(self.documents[player].get("proof"), sound.leaves[-1], key, findings)
        for revoked in self._revoked.values():
            self._check_proof(revoked.proof, revoked.leaf, key and key_of("records", key), findings)

    def _check_proof(
        self, proof: Any, leaf: Leaf, key: VerifierKey | None, findings: Findings
    ) -> None:
        if proof is None:
            what = "Its revocations" if leaf.kind == RULED else f"The grants of {leaf.stream}"
            detail = f"{what} are not shown to be in the public log."
            findings.not_proved("grants_not_in_log", detail)
            return
        try:
            check_inclusion(proof, leaf, key)
        except Fault as fault:
            fault.stream = leaf.stream
            raise

    def _grants_behind(self, started: Match, seat: int, pool: Pool) -> tuple[Grant, ...]:
        """The seat's player's unrevoked grants, up to the last one that its pool cites."""
        player, seq = started.players[seat], started.head.seq
        if player is None:
            if pool.collected or pool.grants:
                raise Fault("pools", seq, f"Seat {seat} is a bot's, and a bot collects no cards.")
            return ()
        granted: set[str] = set()
        for cited in dict.fromkeys(pool.grants):
            granted.update(self._cited_grant(started, player, cited).cards)
        if missing := set(pool.collected) - granted:
            reason = f"The card {shown(min(missing))} of seat {seat} was never granted to {player}."
            raise Fault("pools", seq, reason)
        if not pool.grants:
            return ()
        grants = self._traced[player].collection.grants[: max(ref.seq for ref in pool.grants)]
        if player not in self.revocations:
            return grants
        self._revoked[player] = read_revocation(self.revocations[player], player)
        return unrevoked(grants, self._revoked[player].through)

    def _cited_grant(self, started: Match, player: str, cited: GrantRef) -> Grant:
        start = started.head
        if cited.stream != player_stream(player):
            reason = f"The pool of {player} cites another's stream, {shown(cited.stream)}."
            raise Fault("pools", start.seq, reason)
        if player not in self._traced:
            self._traced[player] = self._audit(player, start.seq)
        collection, entries, _ = self._traced[player]
        card_set = started.edition.content_ids(started.lineup.options)[CARDS.name]
        if not 1 <= cited.seq <= len(entries) or entries[cited.seq - 1].hash != cited.hash:
            problem = "is not in the player's collection"
        elif entries[cited.seq - 1].at > start.at:
            problem = "was made after the match started"
        elif collection.grants[cited.seq - 1].set != card_set:
            problem = "is of another card set"
        else:
            return collection.grants[cited.seq - 1]
        raise Fault("pools", start.seq, f"The grant {cited.seq} of {player} {problem}.")

    def _audit(self, player: str, seq: int) -> SoundCollection:
        document = self.documents.get(player)
        try:
            file = read_outline(document)
        except Unreadable:
            file = None
        if not isinstance(file, CollectionFile) or file.player != player:
            raise Fault("pools", seq, f"The file lacks the collection of {player}.")
        try:
            check_no_other_fields(self.documents[player], file)
            return audit_collection(file, Findings())
        except Fault as fault:
            fault.stream = file.stream
            raise
