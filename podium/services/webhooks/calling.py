"""One signed request to a webhook's address."""

import asyncio
import base64
import hmac
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

import httpx

from podium.services.clock import now
from podium.services.webhooks.networks import Networks

SECRET_PREFIX = "whsec_"
PATIENCE_SECONDS = 10
_CONNECT_SECONDS = 4
_NOT_ALLOWED = "This server does not call that host's address."


class Outcome(NamedTuple):
    status: int | None
    error: str | None


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """The headers of Standard Webhooks, version 1."""
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    timestamp = str(int(now().timestamp()))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


class Courier:
    def __init__(self, networks: Networks, at_once: int) -> None:
        self._networks = networks
        # A name server can stall on purpose, and the loop's own few threads also find Postgres.
        self._resolvers = ThreadPoolExecutor(at_once, thread_name_prefix="webhook-names")

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    async def post(self, url: str, headers: dict[str, str], body: bytes) -> Outcome:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self._post(httpx.URL(url), headers, body)
        except (TimeoutError, httpx.TimeoutException):
            return Outcome(None, f"There was no answer within {PATIENCE_SECONDS} seconds.")
        except socket.gaierror:
            return Outcome(None, "The host's name was not found.")
        except (OSError, httpx.TransportError):
            return Outcome(None, "The connection broke, or the answer was not HTTP.")

    async def _post(self, url: httpx.URL, headers: dict[str, str], body: bytes) -> Outcome:
        """It connects to the very address that it has checked, so a name cannot change between."""
        host = url.raw_host.decode("ascii")
        error = _NOT_ALLOWED
        for address in await self._allowed_addresses(host):
            request = httpx.Request(
                "POST",
                url.copy_with(host=address),
                headers={
                    "host": url.netloc.decode("ascii"),
                    "content-type": "application/json",
                    "user-agent": "podium",
                    **headers,
                },
                content=body,
                extensions={"sni_hostname": host, "timeout": {"connect": _CONNECT_SECONDS}},
            )
            try:
                return _outcome(await self._status_of(request))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                error = "No connection could be made, or its certificate was not accepted."
        return Outcome(None, error)

    async def _allowed_addresses(self, host: str) -> list[str]:
        if self._networks.none:
            return []
        look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
        found = await asyncio.get_running_loop().run_in_executor(self._resolvers, look_up)
        return list(filter(self._networks.allow, dict.fromkeys(str(each[4][0]) for each in found)))

    async def _status_of(self, request: httpx.Request) -> int:
        """A bare transport follows no redirect, uses no proxy and logs no URL. No body is read."""
        async with httpx.AsyncHTTPTransport(verify=self._certificates) as transport:
            return (await transport.handle_async_request(request)).status_code


def _outcome(status: int) -> Outcome:
    if httpx.codes.is_success(status):
        return Outcome(status, None)
    if httpx.codes.is_redirect(status):
        return Outcome(status, f"The receiver answered {status}, and redirects are not followed.")
    return Outcome(status, f"The receiver answered {status}.")
