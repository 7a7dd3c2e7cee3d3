"""Reads from Litestar's route handlers what the document says of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args, get_origin, get_type_hints

from litestar import Response, Router
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute

from podium.api.access import Needs
from podium.api.parsing import query_shape
from podium.api.replies import JSON
from podium.domain.records import Record


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    path_parameters: Sequence[str]
    function: Callable[..., object]
    documented: bool
    tags: Sequence[str]
    guard: Needs | None
    query: type[Record]
    body: type[Record] | None
    status: int
    media_type: str
    # This is the return type, or for a stream the type of each message: its handler's `each=`.
    reply: Any
    # A handler's `also=` lists the statuses that its guard, path and body do not already imply.
    also: Sequence[int]

    @property
    def replies(self) -> tuple[Any, ...]:
        """`each=` is a tuple if a message can have one of several types."""
        return self.reply if isinstance(self.reply, tuple) else (self.reply,)

    @property
    def scope(self) -> str | None:
        """What a token must have, if the route needs one."""
        return self.guard.scope if self.guard and not self.guard.or_no_token else None


def operations_of(routers: Sequence[Router]) -> Iterator[Operation]:
    for router in routers:
        for route in router.routes:
            if isinstance(route, HTTPRoute):
                # Litestar's own order differs from one run to the next.
                for handler in sorted(route.route_handlers, key=_line_of):
                    for method in sorted(handler.http_methods - {"OPTIONS"}):
                        yield _operation(router, route, handler, method)


def _line_of(handler: HTTPRouteHandler) -> int:
    return handler.fn.__code__.co_firstlineno


def _operation(
    router: Router, route: HTTPRoute, handler: HTTPRouteHandler, method: str
) -> Operation:
    hints = get_type_hints(handler.fn)
    reply = handler.opt.get("each", hints["return"])
    guards = [*router.guards, *(handler.guards or ())]
    return Operation(
        method=method,
        path=route.path_format,
        path_parameters=list(route.path_parameters),
        function=handler.fn,
        documented=False not in (router.include_in_schema, handler.include_in_schema),
        tags=list(handler.tags or router.tags),
        guard=next((guard for guard in guards if isinstance(guard, Needs)), None),
        query=query_shape(handler.fn, is_read=method == "GET"),
        body=hints.get("data"),
        status=handler.status_code,
        media_type=handler.media_type or JSON,
        reply=get_args(reply)[0] if get_origin(reply) is Response else reply,
        also=handler.opt.get("also", ()),
    )
