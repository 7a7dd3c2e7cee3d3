"""The Litestar application: its routers, and what their handlers can ask for."""

from copy import deepcopy
from functools import cache

from litestar import Litestar, Response, Router
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute
from litestar.types import Scope

from podium.api.access import Admission
from podium.api.filters import Filters
from podium.api.middleware import RequestMiddleware, answer_with_problem
from podium.api.openapi import openapi_document
from podium.api.replies import encode_json
from podium.api.requests import ApiRequest
from podium.api.routes import (
    accounts,
    apps,
    audit,
    blocks,
    championships,
    charts,
    choices,
    collecting,
    feed,
    games,
    keys,
    lobby,
    log,
    matches,
    oauth,
    operations,
    players,
    reference,
    replays,
    rulings,
    sockets,
    statistics,
    streams,
    web,
    webhooks,
)
from podium.api.sse import EVENT_STREAM
from podium.domain.registry import Registry
from podium.services.node import Node

# Litestar wants all the methods of one path in one router.
ROUTERS = (
    accounts.router,
    apps.router,
    audit.router,
    championships.router,
    charts.router,
    choices.router,
    collecting.router,
    feed.router,
    games.router,
    keys.router,
    lobby.router,
    blocks.router,
    log.router,
    matches.router,
    oauth.router,
    operations.router,
    players.router,
    reference.router,
    replays.router,
    rulings.router,
    sockets.router,
    statistics.router,
    streams.router,
    web.router,
    webhooks.router,
)


def create_app(node: Node) -> Litestar:
    admission = Admission(node.limits, node.tokens, node.tickets)
    parts = {
        **vars(node),
        "admission": admission,
        "filters": Filters(node.registry, node.players, node.reader),
        "play": matches.Play(node.writer, node.reader),
        "document": encoded_document(node.registry),
    }
    return Litestar(
        [_with_head_and_options(router) for router in ROUTERS],
        dependencies={
            **{name: _provide(part) for name, part in parts.items()},
            "params": Provide(_params, sync_to_thread=False),
        },
        middleware=[RequestMiddleware(admission, node.settings.max_requests_in_flight)],
        exception_handlers={Exception: answer_with_problem},
        state=State({"play": parts["play"]}),
        request_class=ApiRequest,
        cors_config=CORSConfig(
            allow_origins=["*"], expose_headers=["ETag", "Location", "Retry-After", "X-Request-ID"]
        ),
        openapi_config=None,
        logging_config=None,
    )


@cache
def encoded_document(registry: Registry) -> bytes:
    return encode_json(openapi_document(ROUTERS, registry))


def _provide(part: object) -> Provide:
    def provide() -> object:
        return part

    return Provide(provide, sync_to_thread=False)


def _params(scope: Scope) -> object:
    return scope["state"]["params"]


def _with_head_and_options(router: Router) -> Router:
    """Litestar answers no HEAD by itself, and its OPTIONS names only a path's first method."""
    router = deepcopy(router)
    for route in router.routes:
        if isinstance(route, HTTPRoute):
            handlers = [each for each in route.route_handlers if "OPTIONS" not in each.http_methods]
            for handler in handlers:
                if "GET" in handler.http_methods and handler.media_type != EVENT_STREAM:
                    handler.http_methods.add("HEAD")
            methods = {method for handler in handlers for method in handler.http_methods}
            route.route_handlers = [*handlers, _options(", ".join(sorted({*methods, "OPTIONS"})))]
            route.route_handlers[-1].owner = router
    return router


def _options(allowed: str) -> HTTPRouteHandler:
    @HTTPRouteHandler(http_method="OPTIONS", status_code=204)
    async def options() -> Response[None]:
        return Response(None, headers={"allow": allowed})

    return options
