"""Watching and playing a match over one WebSocket."""

import time
from functools import partial
from typing import Annotated, Any

import msgspec
from litestar import Router, WebSocket, websocket
from litestar.params import FromPath
from msgspec import Meta

from podium.api import parsing
from podium.api.access import VIEWER, Admission, Needs, Visitor
from podium.api.match_socket import MatchSocket
from podium.api.middleware import note_outcome
from podium.api.problems import problem_for
from podium.api.replies import encode_json
from podium.api.requests import Part, idempotency_key_for
from podium.api.routes.matches import NewAction, Play
from podium.api.routes.streams import StreamQuery, watch_for
from podium.domain.refusals import Malformed
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore
from podium.services.push.feeds import Feeds
from podium.services.push.listeners import Listeners
from podium.services.push.presence import Presence
from podium.services.push.watching import Push, pushes

_PATH = "/v1/matches/{match_id}/socket"
_PLAYER = Needs("play")

_Socket = WebSocket[Visitor, None, Any]

RequestId = Annotated[str, Meta(max_length=64)] | Annotated[int, Meta(ge=0, le=2**53 - 1)]


class SocketAction(NewAction, frozen=True):
    """`id` comes back in the answer. `token` and `idempotency_key` stand in for the headers."""

    id: RequestId | None = None
    token: Annotated[str, Meta(max_length=200)] | None = None
    idempotency_key: str | None = None


class _Labelled(msgspec.Struct):
    """This reads only the id, so that the answer to a faulty message can still carry it."""

    id: RequestId | None = None


_LABEL = msgspec.json.Decoder(_Labelled)
_ACTION = msgspec.json.Decoder(SocketAction)


@websocket(_PATH.replace("}", ":str}"))
async def match_socket(
    socket: _Socket,
    match_id: FromPath[str],
    admission: Part[Admission],
    store: Part[MatchStore],
    reader: Part[MatchReader],
    feeds: Part[Feeds],
    presence: Part[Presence],
    listeners: Part[Listeners],
    play: Part[Play],
) -> None:
    """This has no guard: a browser can read a refusal only once the socket has been accepted."""
    started = time.perf_counter()
    visitor = socket.scope["user"] = Visitor.of(socket)
    line = MatchSocket(socket.receive, socket.send)
    await line.accept()
    try:
        parsing.check_path_parameters(socket.path_params)
        params = parsing.parse_query(socket.scope["query_string"], StreamQuery)
        await admission.admit(visitor, parsing.authorization_in(socket.headers), params.ticket)
        VIEWER.check(visitor)
        watch = await watch_for(socket, store, reader, match_id, params)
        note_outcome(visitor, f"GET {_PATH}", started, 101, match=match_id)
        if watch.nothing_left:
            await line.close()
        else:
            answer = partial(_answer, socket, admission, play, match_id)
            await line.serve(listeners, visitor, pushes(feeds, presence, watch), answer)
    except Exception as error:
        problem = problem_for(error)
        note_outcome(visitor, f"GET {_PATH}", started, problem.status, code=problem.code)
        await line.refuse(problem)


async def _answer(
    socket: _Socket, admission: Admission, play: Play, match_id: str, raw: bytes
) -> Push:
    """Each action is admitted by itself: the ticket that opened a socket only reads."""
    started, request_id, visitor = time.perf_counter(), None, Visitor.of(socket)
    try:
        try:
            request_id = parsing.parse_body(raw, _LABEL).id
            request = parsing.parse_body(raw, _ACTION)
        except Malformed:
            await admission.limits.count_address(visitor.address)
            raise
        authorization = parsing.authorization_in(socket.headers)
        if request.token is not None:
            authorization = f"Bearer {request.token}"
        await admission.admit(visitor, authorization)
        _PLAYER.check(visitor)
        action, key = (
            NewAction(request.action, request.decision, request.entropy, request.signature),
            None,
        )
        if request.idempotency_key is not None:
            # The key is the POST's, so a client that loses its socket can repeat the action there.
            path = f"/v1/matches/{match_id}/actions"
            key = idempotency_key_for(visitor, request.idempotency_key, path, action)
        view = await play.act(match_id, visitor.required_caller().player, action, key)
    except Exception as error:
        problem = problem_for(error)
        note_outcome(
            visitor, f"SEND {_PATH}", started, problem.status, match=match_id, code=problem.code
        )
        return Push("problem", encode_json({"id": request_id, **msgspec.to_builtins(problem)}))
    note_outcome(visitor, f"SEND {_PATH}", started, 200, match=match_id)
    return Push("reply", encode_json({"id": request_id, "match": view}))


router = Router("/", route_handlers=[match_socket])
