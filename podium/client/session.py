"""What the areas of a client share. Every match command, and every view of a match, passes here."""

import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote

from msgspec.structs import replace

from podium.client.decoding import typed_if_known
from podium.client.receipts import Receipts
from podium.domain.log.notes import VerifierKey
from podium.domain.matches.commands import MatchEvent
from podium.domain.registry import Registry
from podium.domain.replies.matches import MatchSummary, MatchView

if TYPE_CHECKING:
    from podium.client.connection import Connection

# A match can be given by its id, or as any reply that shows it.
MatchRef = str | MatchSummary
# These are the ledger's names, but for `rematch`, which becomes a `create` or a `join`.
CommandType = Literal[
    "create", "rematch", "join", "stir", "leave", "decline", "abort", "act", "resign"
]


def path(*parts: str) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts)


def id_of(match: MatchRef) -> str:
    return match if isinstance(match, str) else match.id


def fresh_entropy() -> str:
    return secrets.token_hex(16)


class Session:
    def __init__(
        self, connection: "Connection", registry: Registry, log_key: VerifierKey | None
    ) -> None:
        self.http = connection
        self.registry = registry
        self.receipts = Receipts(registry, log_key)

    def command(self, kind: CommandType, match: MatchRef | None, **fields: Any) -> MatchView:
        """This is the one place that sends a match command. Only `create` has no `match`."""
        route = () if match is None else (id_of(match), "actions" if kind == "act" else kind)
        entropy = fresh_entropy()
        reply = self.http.post(path("matches", *route), MatchView, **fields, entropy=entropy)
        if kind == "act":
            self.receipts.keep_move(reply, fields["action"], entropy)
        return self.seen(reply)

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
