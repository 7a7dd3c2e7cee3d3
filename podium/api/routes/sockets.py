"""Watching and playing a match over one WebSocket."""

import re
import time
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import msgspec
from litestar import WebSocket, websocket
from msgspec import Meta

from podium.api import parsing
from podium.api.access import admit, new_call
from podium.api.dispatch import idempotency_key_for, note_outcome
from podium.api.endpoint import Call
from podium.api.match_socket import MatchSocket
from podium.api.problems import problem_for
from podium.api.replies import encode_json
from podium.api.routes.matches import NewAction, take_action
from podium.api.routes.streams import StreamQuery, watch_for
from podium.domain.refusals import Malformed, NotFound
from podium.services.push.watching import Push, pushes

_PATH = "/v1/matches/{match_id}/socket"
_MATCH_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

RequestId = Annotated[str, Meta(max_length=64)] | Annotated[int, Meta(ge=0, le=2**53 - 1)]


class SocketAction(NewAction, frozen=True):
    """`id` comes back in the answer. `token` and `idempotency_key` stand in for the headers."""

    id: RequestId | None = None
    token: Annotated[str, Meta(max_length=200)] | None = None
    idempotency_key: str | None = None


class _Labelled(msgspec.Struct):
    """Just the id, so that even a message that is otherwise wrong can be answered by it."""

    id: RequestId | None = None


_LABEL = msgspec.json.Decoder(_Labelled)
_ACTION = msgspec.json.Decoder(SocketAction)


@websocket(_PATH.replace("}", ":str}"))
async def match_socket(socket: WebSocket[Any, Any, Any]) -> None:
    started, match_id = time.perf_counter(), socket.scope["path_params"]["match_id"]
    call = new_call(socket.app.state.node, socket.scope)
    line = MatchSocket(socket.receive, socket.send)
    await line.accept()
    try:
        if not _MATCH_ID.fullmatch(match_id):
            raise NotFound("Nothing has that id.")
        query = parsing.parse_query(socket.scope["query_string"], StreamQuery)
        await admit(call, "stream", query)
        watch = await watch_for(call, match_id, query)
        note_outcome(call, f"GET {_PATH}", started, 101, match=match_id)
        if watch.nothing_left:
            await line.close()
        else:
            updates = pushes(call.node.feeds, call.node.presence, watch)
            await line.serve(call, updates, partial(_answer, call, match_id))
    except Exception as error:
        problem = problem_for(error)
        note_outcome(call, f"GET {_PATH}", started, problem.status, code=problem.code)
        await line.refuse(problem)


async def _answer(opened: Call, match_id: str, raw: bytes) -> Push:
    """Each action is admitted by itself: the ticket that opened a socket only reads."""
    started, request_id, call = time.perf_counter(), None, replace(opened, caller=None)
    try:
        try:
            request_id = parsing.parse_body(raw, _LABEL).id
            request = parsing.parse_body(raw, _ACTION)
        except Malformed:
            await call.node.limits.count_address(call.address)
            raise
        if request.token is not None:
            call.headers = {**call.headers, "authorization": f"Bearer {request.token}"}
        await admit(call, "play")
        body = NewAction(request.action, request.decision, request.entropy)
        if request.idempotency_key is not None:
            # As for the POST, so a client that loses its socket can repeat the action there.
            path = f"/v1/matches/{match_id}/actions"
            call.idempotency_key = idempotency_key_for(call, request.idempotency_key, path, body)
        view = await take_action(call, match_id, body)
    except Exception as error:
        problem = problem_for(error)
        note_outcome(
            call, f"SEND {_PATH}", started, problem.status, match=match_id, code=problem.code
        )
        return Push("problem", encode_json({"id": request_id, **msgspec.to_builtins(problem)}))
    note_outcome(call, f"SEND {_PATH}", started, 200, match=match_id)
    return Push("reply", encode_json({"id": request_id, "match": view}))
