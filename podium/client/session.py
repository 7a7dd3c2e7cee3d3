"""What the areas of a client share. Every match command, and every view of a match, passes here."""

import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace

from podium.client.decoding import typed_if_known
from podium.client.errors import Refused
from podium.client.receipts import Receipts
from podium.client.signing import Signer
from podium.domain.ledger.entry import match_stream
from podium.domain.log.notes import VerifierKey
from podium.domain.matches.commands import MatchEvent
from podium.domain.registry import Registry
from podium.domain.replies.lobby import RematchOffer
from podium.domain.replies.matches import MatchSummary, MatchView
from podium.domain.signing import jws

if TYPE_CHECKING:
    from podium.client.connection import Connection

# A match can be given by its id, or as any reply that shows it.
MatchRef = str | MatchSummary
# These are the ledger's names, but for `rematch`, which becomes a `create` or a `join`.
CommandType = Literal[
    "create", "rematch", "join", "stir", "leave", "decline", "abort", "act", "resign"
]
_DEALS_REMEMBERED = 1024


def path(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def id_of(match: MatchRef) -> str:
    return match if isinstance(match, str) else match.id


def fresh_entropy() -> str:
    return secrets.token_hex(16)


class Session:
    def __init__(
        self,
        connection: "Connection",
        registry: Registry,
        log_key: VerifierKey | None,
        signer: Signer | None,
        ready_seconds: int | None,
    ) -> None:
        self.http = connection
        self.registry = registry
        self.receipts = Receipts(registry, log_key)
        self._signer = signer
        self._ready_seconds = ready_seconds
        self._answered: LRUCache[tuple[str, int | None], bool] = LRUCache(_DEALS_REMEMBERED)

    def ready_seconds(self) -> int | None:
        """What to ask for a fair deal with. A deal is fair only if its `stir` can be signed."""
        return self._ready_seconds if self._signer and self._signer.key() else None

    def ready(self) -> bool | None:
        return True if self.ready_seconds() else None

    def command(self, kind: CommandType, match: MatchRef | None, **fields: Any) -> MatchView:
        """This is the one place that sends a match command. Only `create` has no `match`."""
        route = () if match is None else (id_of(match), "actions" if kind == "act" else kind)
        if kind in ("create", "rematch"):
            fields["ready_seconds"] = self.ready_seconds()
        elif kind == "join":
            fields["ready"] = self.ready()
        entropy = fresh_entropy()
        signature = self._signature(kind, match, fields.get("action"), entropy) if match else None
        try:
            reply = self.http.post(
                path("matches", *route), MatchView, **fields, entropy=entropy, signature=signature
            )
        except Refused as refusal:
            if self._signer and refusal.code == "bad_signature":
                self._signer.doubt()
            raise
        if kind == "act":
            self.receipts.keep_move(reply, fields["action"], entropy)
        if signature:
            self.receipts.keep_signature(reply, signature)
        return self.dealt(self.seen(reply))

    def dealt(self, match: MatchView) -> MatchView:
        """The match after this seat's part of a fair deal, if it waits for that.

        A deal is answered once only, or the server could choose between the answers.
        """
        if match.you not in (match.to_stir or ()) or (match.id, match.you) in self._answered:
            return match
        self._answered[match.id, match.you] = True
        try:
            return self.command("stir", match)
        except Refused:
            # The view is of the past, or another device has answered.
            return match

    def _signature(
        self, kind: CommandType, match: MatchRef, action: Any, entropy: str
    ) -> str | None:
        key = self._signer and self._signer.key()
        if not key or (head := self._head_for(kind, match)) is None:
            return None
        claim = jws.Claim(
            stream=match_stream(head.id),
            seq=head.seq,
            hash=head.hash,
            type="join" if kind == "rematch" else kind,
            action=msgspec.to_builtins(action),
            entropy=entropy,
            sign_all=True,
        )
        return jws.sign(key, claim)

    def _head_for(self, kind: CommandType, match: MatchRef) -> MatchView | None:
        """A move is signed for the view that it was chosen from, and all else for the present."""
        route = path("matches", id_of(match))
        if kind == "rematch":
            offer = self.http.get(f"{route}/rematch", RematchOffer).match
            return offer if offer and offer.you is None else None
        if isinstance(match, MatchView) and (kind == "act" or (kind == "stir" and match.to_stir)):
            return match
        return self.http.get(route, MatchView)

    def seen(self, match: MatchView) -> MatchView:
        """This keeps the view's receipt, and gives it the game's own structs if they are known."""
        self.receipts.keep(match)
        edition = self.registry.find(match.game, match.rules)
        if edition is None or match.state is None:
            return match
        return replace(
            match,
            state=typed_if_known(match.state, edition.schemas.view),
            legal_actions=each_typed(match.legal_actions, edition.schemas.action),
        )

    def events(self, match: MatchSummary, events: Sequence[Any]) -> list[Any]:
        edition = self.registry.find(match.game, match.rules)
        return each_typed(events, MatchEvent | edition.schemas.event if edition else MatchEvent)


def each_typed(values: Sequence[Any], shape: Any) -> list[Any]:
    # One conversion of the whole list is far quicker than one for each item.
    generic: Any = list
    whole: list[Any] = typed_if_known(values, generic[shape])
    return [typed_if_known(value, shape) for value in values] if whole is values else whole
