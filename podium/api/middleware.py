"""What happens around every handler: a request's id, admission, refusal and log line."""

import asyncio
import random
import time
from functools import cache, partial
from typing import Any

from litestar import Request, Response
from litestar.connection import ASGIConnection
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import Histogram

from podium.api.access import Admission, Visitor
from podium.api.parsing import (
    TicketQuery,
    authorization_in,
    check_path_parameters,
    parse_query,
    query_shape,
)
from podium.api.problems import problem_for, problem_reply
from podium.api.replies import Reply
from podium.services.accounts.presumption import Presumption
from podium.services.refusals import overloaded
from podium.services.runtime import metrics
from podium.services.runtime.logs import log


class RequestMiddleware:
    """A request is in flight until its reply begins, so an open stream does not count."""

    def __init__(self, admission: Admission, max_in_flight: int) -> None:
        self._admission = admission
        self._max_in_flight = max_in_flight
        self._in_flight: set[str] = set()

    def __call__(self, app: ASGIApp) -> ASGIApp:
        return partial(self._handle, app)

    async def _handle(self, next_app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            await next_app(scope, receive, send)
            return
        connection: ASGIConnection[Any, Any, Any, Any] = ASGIConnection(scope)
        started, request_id = time.perf_counter(), f"{random.getrandbits(64):016x}"
        visitor = scope["user"] = Visitor.of(connection)
        noted = scope["state"]["noted"] = {"request": request_id}

        async def send_noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._in_flight.discard(request_id)
                message["headers"] = _with_our_headers(list(message["headers"]), request_id)
                note_outcome(visitor, _route_name(scope), started, message["status"], **noted)
            await send(message)

        self._in_flight.add(request_id)
        try:
            await self._admit(connection, visitor)
        except Exception as error:
            await _refusal(scope, error)(scope, receive, send_noted)
        else:
            if visitor.presumption:
                await _once_settled(visitor.presumption, next_app, scope, receive, send_noted)
            else:
                await next_app(scope, receive, send_noted)
        finally:
            self._in_flight.discard(request_id)

    async def _admit(
        self, connection: ASGIConnection[Any, Any, Any, Any], visitor: Visitor
    ) -> None:
        scope, handler = connection.scope, connection.route_handler
        if "OPTIONS" in handler.http_methods:
            return
        # A probe is answered under overload, past its rate limit, and whatever its token.
        probe = handler.opt.get("probe")
        if len(self._in_flight) > self._max_in_flight and not probe:
            raise overloaded()
        check_path_parameters(scope["path_params"])
        if match_id := scope["path_params"].get("match_id"):
            scope["state"]["noted"]["match"] = match_id
        # An anonymous route follows rules that are not ours, so only its caller's address counts.
        if handler.opt.get("anonymous"):
            await self._admission.admit(visitor, None)
            return
        # The query is read here, as it can hold a ticket, and every route refuses a stray one.
        shape = query_shape(handler.fn, is_read="GET" in handler.http_methods)
        params = scope["state"]["params"] = parse_query(scope["query_string"], shape)
        authorization = authorization_in(connection.headers)
        if authorization is not None and handler.opt.get("presumes_token"):
            await self._admission.admit_to_play(visitor, authorization)
        elif not probe:
            ticket = params.ticket if isinstance(params, TicketQuery) else None
            await self._admission.admit(visitor, authorization, ticket)


async def _once_settled(
    presumption: Presumption, app: ASGIApp, scope: Scope, receive: Receive, send: Send
) -> None:
    """Holds the reply back, so that a bad token gets its own refusal and learns nothing else."""
    held: list[Message] = []

    async def hold(message: Message) -> None:
        held.append(message)

    await app(scope, receive, hold)
    # The replies of one commit are all made, and then all sent. That is faster than each in turn.
    await asyncio.sleep(0)
    try:
        await presumption.settle()
    except Exception as error:
        await _refusal(scope, error)(scope, receive, send)
    else:
        for message in held:
            await send(message)


def answer_with_problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """The application's one exception handler."""
    reply = _refusal(request.scope, error)
    # Litestar's own 405 brings the `Allow` header.
    headers = reply.headers | (getattr(error, "headers", None) or {})
    return Response(reply.body, status_code=reply.status, headers=headers)


def note_outcome(visitor: Visitor, route: str, started: float, status: int, **noted: str) -> None:
    seconds = time.perf_counter() - started
    _timer(route, status).observe(seconds)
    ms = round(seconds * 1000, 1)
    log.info("request", route=route, status=status, ms=ms, player=visitor.player, **noted)


def _refusal(scope: Scope, error: Exception) -> Reply:
    # A request that matched no route never met the middleware, and has no log line.
    noted = scope["state"].get("noted", {})
    problem = problem_for(error, noted.get("request"))
    noted["code"] = problem.code
    return problem_reply(problem)


def _with_our_headers(
    headers: list[tuple[bytes, bytes]], request_id: str
) -> list[tuple[bytes, bytes]]:
    defaults = {b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}
    for name, _ in headers:
        defaults.pop(name, None)
    return [*headers, *defaults.items(), (b"x-request-id", request_id.encode())]


def _route_name(scope: Scope) -> str:
    method = scope.get("method")
    return f"{'GET' if method == 'HEAD' else method} {scope['path_template']}"


@cache
def _timer(route: str, status: int) -> Histogram:
    return metrics.REQUEST_SECONDS.labels(route, status)
