"""The web server of `podium witness`, which has the one route of C2SP's tlog-witness."""

import socket
from http import HTTPStatus
from typing import Any

import uvicorn
from litestar import Litestar, Request, Response, post

from podium.api.connections import BoundedHttp
from podium.domain.log.submissions import SIZE_MEDIA_TYPE
from podium.system.witness import Witness

MAX_SUBMISSION_BYTES = 64 * 1024


def serve_witness(witness: Witness, listener: socket.socket) -> None:
    @post("/add-checkpoint", request_max_body_size=MAX_SUBMISSION_BYTES)
    async def add_checkpoint(request: Request[Any, Any, Any]) -> Response[str]:
        # Nothing is awaited between comparing a head and saving it, so no two requests can race.
        status, text = witness.add_checkpoint(await request.body())
        media_type = SIZE_MEDIA_TYPE if status == HTTPStatus.CONFLICT else "text/plain"
        # Litestar would add a charset, and some logs compare the whole header.
        headers = {"content-type": media_type} if status == HTTPStatus.CONFLICT else {}
        return Response(text, status_code=status, media_type=media_type, headers=headers)

    app = Litestar([add_checkpoint], openapi_config=None)
    config = uvicorn.Config(
        app,
        http=BoundedHttp,
        ws="none",
        lifespan="off",
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])
