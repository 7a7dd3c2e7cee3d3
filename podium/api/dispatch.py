"""Runs an endpoint for a request: admit, parse, call, and log the outcome."""

import hashlib
import random
import re
import time
from functools import cache
from typing import Any

import msgspec
from litestar.handlers import HTTPRouteHandler
from litestar.types import Receive, Scope, Send
from prometheus_client import Histogram

from podium.api import parsing
from podium.api.access import Probe, admit, new_call
from podium.api.endpoint import Call, Endpoint
from podium.api.problems import problem_for, problem_reply
from podium.api.replies import JSON, Reply, encode_json
from podium.domain.refusals import NotFound
from podium.services.node import Node
from podium.services.refusals import overloaded
from podium.services.runtime import metrics
from podium.services.runtime.logs import log
from podium.services.storage.idempotency import IdempotencyKey

_PATH_PARAMETER = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class Dispatcher:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._in_flight = 0

    def handler_for(self, endpoint: Endpoint) -> HTTPRouteHandler:
        decoder = msgspec.json.Decoder(endpoint.body) if endpoint.body else None

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            reply = await self._answer(endpoint, decoder, scope, receive)
            await reply(scope, receive, send)

        async def never_reached() -> None:
            raise AssertionError("the route's middleware answers every request")

        methods: Any = [endpoint.method]
        if endpoint.method == "GET" and endpoint.access != "stream":
            methods.append("HEAD")
        path = re.sub(r"{(\w+)}", r"{\1:str}", endpoint.path)
        # As middleware, `serve` skips Litestar's parsing of arguments and building of responses,
        # which it has no use for. Litestar's plain ASGI routes cannot take path parameters.
        route = HTTPRouteHandler(path, http_method=methods, middleware=[lambda app: serve])
        return route(never_reached)

    async def _answer(
        self,
        endpoint: Endpoint,
        decoder: msgspec.json.Decoder[Any] | None,
        scope: Scope,
        receive: Receive,
    ) -> Reply:
        started, request_id = time.perf_counter(), f"{random.getrandbits(64):016x}"
        call = new_call(self._node, scope)
        noted: dict[str, str] = {}
        self._in_flight += 1
        try:
            full = self._in_flight > self._node.settings.max_requests_in_flight
            if full and not isinstance(call, Probe):
                raise overloaded()
            reply = await _run(endpoint, decoder, scope, receive, call, noted)
        except Exception as error:
            problem = problem_for(error, request_id)
            reply, noted["code"] = problem_reply(problem), problem.code
        finally:
            self._in_flight -= 1
        reply.headers["x-request-id"] = request_id
        name = f"{endpoint.method} {endpoint.path}"
        note_outcome(call, name, started, reply.status, request=request_id, **noted)
        return reply


async def _run(
    endpoint: Endpoint,
    decoder: msgspec.json.Decoder[Any] | None,
    scope: Scope,
    receive: Receive,
    call: Call,
    noted: dict[str, str],
) -> Reply:
    arguments: dict[str, Any] = dict(scope["path_params"])
    if not all(map(_PATH_PARAMETER.fullmatch, arguments.values())):
        raise NotFound("Nothing has that id.")
    if "match_id" in arguments:
        noted["match"] = arguments["match_id"]
    query = parsing.parse_query(scope["query_string"], endpoint.query)
    if endpoint.takes_query:
        arguments["query"] = query
    await admit(call, endpoint.access, query)
    if decoder:
        body = await parsing.read_body(receive, call.headers.get("content-length"))
        arguments["body"] = parsing.parse_body(body, decoder)
    if endpoint.method == "POST" and (key := call.headers.get("idempotency-key")) is not None:
        call.idempotency_key = idempotency_key_for(call, key, scope["path"], arguments.get("body"))
    answer = await endpoint.handler(call, **arguments)
    if isinstance(answer, Reply):
        return answer
    return Reply(b"" if answer is None else encode_json(answer), endpoint.status, JSON)


def idempotency_key_for(call: Call, key: str, path: str, body: object) -> IdempotencyKey:
    parsing.check_idempotency_key(key)
    return IdempotencyKey(
        call.viewer or "", key, hashlib.sha256(_encode_sorted([path, body])).digest()
    )


def note_outcome(call: Call, route: str, started: float, status: int, **noted: str) -> None:
    seconds = time.perf_counter() - started
    _timer(route, status).observe(seconds)
    ms = round(seconds * 1000, 1)
    log.info("request", route=route, status=status, ms=ms, player=call.viewer, **noted)


@cache
def _timer(route: str, status: int) -> Histogram:
    return metrics.REQUEST_SECONDS.labels(route, status)
