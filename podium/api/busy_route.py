"""A route handler for the one route that takes most of a node's requests."""

from typing import Any

from litestar import Litestar, Request
from litestar.connection import ASGIConnection
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from podium.api.replies import Reply, encode_json


class BusyRoute(HTTPRouteHandler):
    """Skips two of Litestar's steps, which together took about 6% of an action's CPU time.

    Its function must return a struct, and its guards must leave the handler unchanged.
    """

    async def authorize_connection(self, connection: ASGIConnection[Any, Any, Any, Any]) -> None:
        """Litestar would copy the handler for each guard of each request."""
        for guard in self.resolve_guards():
            await guard(connection, self)  # type: ignore[misc]

    async def to_response(
        self, app: Litestar, data: object, request: Request[Any, Any, Any]
    ) -> ASGIApp:
        """Litestar would build two response objects, for cookies and headers that we never set."""
        return Reply(encode_json(data), status=self.status_code)
