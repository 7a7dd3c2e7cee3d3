"""One process of the service: a node and a web server on a socket that is already bound."""

import asyncio
import contextlib
import gc
import signal
import socket
from collections.abc import Callable, Iterator, Sequence

import uvicorn
import uvloop

from podium.api.app import create_app, encoded_document
from podium.api.connections import GRACE_SECONDS, BoundedHttp, limit_unread_data
from podium.api.parsing import MAX_BODY_BYTES
from podium.services.demo import start_demo
from podium.services.node import running_node
from podium.services.runtime.logs import configure_logs
from podium.services.settings import Settings
from podium.system.garbage import collect_garbage_less_often

# A worker calls this with the ids of its demo matches, if any, once it answers requests.
OnReady = Callable[[Sequence[str]], None]


class _Server(uvicorn.Server):
    on_started: Callable[[], None]

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """We take the signals ourselves: uvicorn would wait for open streams to end."""
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_started()


def run_worker(settings: Settings, listener: socket.socket, demo: bool, on_ready: OnReady) -> None:
    configure_logs(settings.log_level)
    limit_unread_data(listener)
    uvloop.run(_serve(settings, listener, demo, on_ready))
    # The process is about to end, and collecting its garbage would take most of the stop.
    gc.freeze()


async def _serve(
    settings: Settings, listener: socket.socket, demo: bool, on_ready: OnReady
) -> None:
    async with running_node(settings) as node:
        # The OpenAPI document is built now, so a game whose names clash with it stops the start.
        encoded_document(node.registry)
        demos = await start_demo(node.ledger, node.writer) if demo else []
        config = uvicorn.Config(
            create_app(node),
            http=BoundedHttp,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=GRACE_SECONDS,
            ws_max_size=MAX_BODY_BYTES,
            # With compression, each WebSocket would hold some hundreds of kilobytes.
            ws_per_message_deflate=False,
            backlog=4096,
        )
        server = _Server(config)
        server.on_started = lambda: on_ready(demos)

        def stop() -> None:
            server.should_exit = True
            node.listeners.close_all()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        gc.collect()
        gc.freeze()
        collect_garbage_less_often()
        await server.serve([listener])
