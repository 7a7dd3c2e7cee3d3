"""Counts what each seat of a match signed. The referee has judged the signatures themselves."""

from collections import Counter

from podium.domain.audit.findings import Fault, Findings, counted
from podium.domain.audit.keys import EnclosedKeys
from podium.domain.audit.report import RemovedSeat, SignedSeat
from podium.domain.matches import commands as c
from podium.domain.matches.match import Match, MatchEntry
from podium.domain.signing import jws


class Signatures:
    def __init__(self, keys: EnclosedKeys) -> None:
        self._keys = keys
        self._used: set[tuple[str, str]] = set()
        self._commands: Counter[str] = Counter()
        self._signed: Counter[str] = Counter()
        self._stirred: set[str] = set()
        self.removed: list[RemovedSeat] = []

    def take(self, before: Match, entry: MatchEntry) -> None:
        """It is given every entry after the first."""
        actor, command = entry.actor, entry.command
        if command.signature:
            key = jws.key_in(command.signature.partition(".")[0])
            if key not in self._keys.pinned.get(actor, [key]):
                reason = f"It is signed by {key}, which is not a key that you pinned for {actor}."
                raise Fault("signatures", entry.seq, reason)
            self._used.add((actor, key))
            self._signed[actor] += 1
            if before.deal:
                self._stirred.add(actor)
        elif isinstance(command, c.Remove):
            self.removed.append(RemovedSeat(command.seat, command.cause, entry.seq))
        elif isinstance(command, c.Join) and entry.at == before.created_at and not command.entropy:
            # The service seats the people of a queue or a championship in the instant of `create`.
            return
        self._commands[actor] += 1

    def by_seat(self, match: Match) -> tuple[SignedSeat, ...]:
        return tuple(
            SignedSeat(seat, self._commands[player], self._signed[player])
            for seat, player in enumerate(match.players)
            if player
        )

    def fair_deal(self, match: Match) -> bool:
        started = match.setup is not None
        return started and bool(self._stirred) and self._stirred >= set(filter(None, match.players))

    def conclude(self, match: Match, findings: Findings) -> None:
        if self._keys.leaves.keys() - self._used:
            raise Fault("signatures", None, "The file has a key that signed none of its commands.")
        if self._used:
            signatures = counted(self._signed.total(), "signature")
            findings.passed("signatures", f"{signatures}: each by its player, for that moment.")
            detail = "Only the whole log shows that each key was in use at the time of the match."
            findings.not_proved("key_dates", detail)
        if loose := sorted({player for player, _ in self._used} - self._keys.pinned.keys()):
            detail = f"That their keys are their own is the server's word for {', '.join(loose)}."
            findings.not_proved("player_keys_not_pinned", detail)
        seats = self.by_seat(match)
        if unsigned := [str(s.seat) for s in seats if s.signed < s.commands or not s.signed]:
            whose = f"Not every command of seat {', '.join(unsigned)} is signed"
            detail = f"{whose}: only a player can tell if a move in their name is theirs."
            findings.not_proved("commands_unsigned", detail)
        for each in self.removed:
            detail = f"The engine removed seat {each.seat} as {each.cause}, on the server's word."
            findings.not_proved("seat_removed", detail)
        if match.setup and match.created.ready_seconds and seats and not self.fair_deal(match):
            detail = "The deal lacks a person's signed `stir`, so the server could have aimed it."
            findings.not_proved("deal_not_fair", detail)
