"""What a client saw of its matches and sent to them, to hold their exports to."""

from collections import defaultdict
from typing import Any

import msgspec

from podium.client.decoding import typed_if_known
from podium.domain.audit import Report, verify_export
from podium.domain.audit.report import AuditCheck, AuditFailure
from podium.domain.ledger.entry import match_stream
from podium.domain.log.notes import VerifierKey
from podium.domain.matches.commands import Act
from podium.domain.matches.referee import Step
from podium.domain.registry import Registry
from podium.domain.replies.matches import MatchView


class Receipts:
    """Every receipt is kept, since a server that rewrote a match would vouch for the rewrite."""

    def __init__(self, registry: Registry, log_key: VerifierKey | None) -> None:
        self._registry = registry
        self._log_key = log_key
        self._seen: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
        self._moves: defaultdict[str, dict[int, tuple[Any, str]]] = defaultdict(dict)
        self._signatures: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def keep(self, match: MatchView) -> None:
        self._seen[match.id].add((match.seq, match.hash))

    def keep_move(self, reply: MatchView, action: Any, entropy: str) -> None:
        """A hash alone does not tell the client whether its entry holds the move that it sent."""
        self._moves[reply.id][reply.seq] = (
            msgspec.json.decode(msgspec.json.encode(action)),
            entropy,
        )

    def keep_signature(self, reply: MatchView, signature: str) -> None:
        """A server could take the command and leave its signature out."""
        self._signatures[reply.id][signature] = reply.seq

    def of(self, match_id: str) -> list[tuple[int, str]]:
        return sorted(self._seen.get(match_id, ()))

    def forget(self, match_id: str) -> None:
        self._seen.pop(match_id, None)
        self._moves.pop(match_id, None)
        self._signatures.pop(match_id, None)

    def audit(self, stream: str, export: Any) -> Report:
        """The export must be of that stream, and hold all that was seen of it and sent to it."""
        match_id = stream.removeprefix(match_stream(""))
        moves, altered = self._moves.get(match_id, {}), []
        missing = dict(self._signatures.get(match_id, {}))

        def compare(step: Step) -> None:
            missing.pop(step.entry.command.signature, None)
            if step.entry.seq in moves and not _holds(step, *moves[step.entry.seq]):
                altered.append(step.entry.seq)

        receipts = self.of(match_id)
        report = verify_export(export, self._registry, self._log_key, receipts, watch=compare)
        if report.stream != stream:
            return _failed(stream, None, f"The server sent the export of {report.stream}.")
        if report.ok and altered:
            return _failed(stream, altered[0], "It is not the move that this client sent.")
        if report.ok and missing:
            return _failed(stream, min(missing.values()), "This client's signature is not there.")
        return report


def _holds(step: Step, action: Any, entropy: str) -> bool:
    command = step.entry.command
    sent = typed_if_known(action, step.match.edition.schemas.action)
    return isinstance(command, Act) and (command.action, command.entropy) == (sent, entropy)


def _failed(stream: str, seq: int | None, reason: str) -> Report:
    check = AuditCheck("receipts", False, reason)
    return Report(False, stream, (check,), AuditFailure("receipts", stream, seq, reason))
