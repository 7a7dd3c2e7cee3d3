"""How a route is declared. The one declaration drives parsing, access and the OpenAPI document.

A route's function takes a `Call`, then any of: its path parameters by name, `query` and `body`,
whose annotations are the structs to parse them into. It returns a struct, or a `Reply`.
"""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_type_hints

from podium.api.parsing import Query
from podium.api.replies import JSON
from podium.domain.records import Record
from podium.services.accounts.tokens import Caller, Scope
from podium.services.node import Node
from podium.services.storage.idempotency import IdempotencyKey

# `public` is the same for everyone. `viewer` is open to all, and shows more to a token with the
# scope `read`; `stream` is that, with a ticket allowed in place of a token. `token` takes any
# token, and a scope takes a token that has it.
Access = Literal["public", "viewer", "stream", "token"] | Scope
Handler = Callable[..., Awaitable[Any]]


class NoQuery(Record, frozen=True):
    pass


@dataclass(slots=True)
class Call:
    node: Node
    headers: Mapping[str, str]
    address: str
    caller: Caller | None = None
    idempotency_key: IdempotencyKey | None = None

    @property
    def viewer(self) -> str | None:
        return self.caller.player if self.caller else None

    @property
    def player(self) -> str:
        assert self.caller is not None, "only for routes that need a token"
        return self.caller.player


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    handler: Handler
    access: Access
    status: int
    # What a success holds, for the OpenAPI document: for a stream, each message.
    reply: Any
    media_type: str
    # Statuses beyond those that the access, path and body already imply.
    also: Sequence[int]
    query: type[Record]
    body: type[Record] | None
    takes_query: bool
    documented: bool

    @property
    def path_parameters(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @property
    def needs_token(self) -> bool:
        return self.access not in ("public", "viewer", "stream")


def route(
    method: str,
    path: str,
    access: Access = "public",
    *,
    status: int = 200,
    reply: Any = None,
    media_type: str = JSON,
    also: Sequence[int] = (),
    documented: bool = True,
) -> Callable[[Handler], Endpoint]:
    def declare(handler: Handler) -> Endpoint:
        hints = get_type_hints(handler, include_extras=True)
        takes_query = "query" in inspect.signature(handler).parameters
        return Endpoint(
            *(method, path, handler, access, status, reply or hints["return"], media_type, also),
            query=hints.get("query", Query if method == "GET" else NoQuery),
            body=hints.get("body"),
            takes_query=takes_query,
            documented=documented,
        )

    return declare
