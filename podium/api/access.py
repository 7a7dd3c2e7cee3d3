"""Who is calling, and the guard that says whether they may."""

from dataclasses import dataclass
from typing import Any, Literal

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from podium.api.parsing import bearer_token
from podium.domain.refusals import Forbidden
from podium.domain.replies.accounts import Scope
from podium.services.accounts.bans import banned
from podium.services.accounts.limits import Limits
from podium.services.accounts.presumption import Presumption
from podium.services.accounts.rates import network_of
from podium.services.accounts.tickets import Tickets
from podium.services.accounts.tokens import Caller, Tokens
from podium.services.refusals import TooMany, Unauthorized


@dataclass(slots=True)
class Visitor:
    """Litestar's `user`. A visitor who showed no token or ticket has no `caller`."""

    address: str
    caller: Caller | None = None
    # This is set if `caller` was remembered, and not looked up.
    presumption: Presumption | None = None

    @classmethod
    def of(cls, connection: ASGIConnection[Any, Any, Any, Any]) -> "Visitor":
        client = connection.scope.get("client")
        return cls(client[0] if client else "")

    @property
    def player(self) -> str | None:
        return self.caller.player if self.caller else None

    @property
    def viewer(self) -> str | None:
        """Whose secrets may be shown. A token without `read` sees what a spectator does."""
        return self.caller.player if self.caller and "read" in self.caller.scopes else None

    @property
    def party(self) -> str:
        """Who shares a turn at reading history: a player, or else a whole network."""
        return self.player or network_of(self.address)

    def required_caller(self) -> Caller:
        if self.caller is None:
            raise Unauthorized("This route needs `Authorization: Bearer <token>`.")
        return self.caller


@dataclass(frozen=True)
class Admission:
    limits: Limits
    tokens: Tokens
    tickets: Tickets

    async def admit(
        self, visitor: Visitor, authorization: str | None, ticket: str | None = None
    ) -> None:
        """Counts the request against the rate limits and sets `visitor.caller`, or refuses.

        A bad token or ticket is never taken for a spectator.
        """
        await self.limits.count_address(visitor.address)
        if ticket is not None:
            visitor.caller = await self.tickets.authenticate(ticket)
        if authorization is not None:
            visitor.caller = await self.tokens.authenticate(bearer_token(authorization))
        if visitor.caller:
            await self.limits.count_token(visitor.caller)

    async def admit_to_play(self, visitor: Visitor, authorization: str) -> None:
        """Like `admit`, but a token that could play lately is presumed good, to save a query."""
        await self.limits.count_address(visitor.address)
        token = bearer_token(authorization)

        async def look_up() -> None:
            # A refused token leaves no player in the log line.
            visitor.caller = None
            visitor.caller = await self.tokens.authenticate(token)

        async def check() -> None:
            await look_up()
            Needs("play").check(visitor)

        if presumed := self.tokens.presume(token):
            visitor.caller, proviso = presumed
            visitor.presumption = Presumption(proviso, check)
        else:
            await look_up()
        try:
            await self.limits.count_token(visitor.required_caller())
        except TooMany:
            if presumed:
                await look_up()
            raise


@dataclass(frozen=True)
class Needs:
    """A guard that wants a token with this scope. `Needs("token")` takes any token.

    A route without a guard is open to all, and must show everyone the same. A banned player
    may read, and may write only with the scope `read` or where a route says `even_if_banned`.
    """

    scope: Scope | Literal["token"]
    or_no_token: bool = False
    even_if_banned: bool = False

    async def __call__(
        self, connection: ASGIConnection[Any, Visitor, Any, Any], _: BaseRouteHandler
    ) -> None:
        self.check(connection.user, writing=connection.scope.get("method") not in ("GET", "HEAD"))

    def check(self, visitor: Visitor, *, writing: bool = True) -> None:
        if self.or_no_token and (visitor.caller is None or visitor.caller.may("notify")):
            return
        caller = visitor.required_caller()
        if caller.banned and writing and self.scope != "read" and not self.even_if_banned:
            raise banned()
        if self.scope != "token" and not caller.may(self.scope):
            detail = f"This route needs a token with the scope `{self.scope}`."
            raise Forbidden("insufficient_scope", detail)


# This guard is for a route that is open to all, and shows more to the player whom it concerns.
VIEWER = Needs("read", or_no_token=True)
