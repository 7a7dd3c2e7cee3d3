"""Every reply from a server is read here, within limits of size and time, as none is trusted."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

import httpx
import msgspec

from podium.client.files import parse_json, within_limit
from podium.domain.refusals import Malformed

TIME_LIMIT_SECONDS = 60.0
MAX_REDIRECTS = 5
_MAX_PROBLEM_BYTES = 64 * 1024


class NoReply(Exception):
    """The server could not be reached, or its reply did not arrive whole and in time."""


class Problem(msgspec.Struct):
    """A server gives these reasons for refusing a request."""

    code: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Reply:
    """A body that is too long is cut off just past the limit, so callers must check its size."""

    status: int
    reason: str
    headers: httpx.Headers
    body: bytes

    @property
    def ok(self) -> bool:
        return self.status == httpx.codes.OK

    def problem(self) -> Problem:
        """The status line stands in for the detail when the body gives none, as from a proxy."""
        try:
            told = msgspec.convert(parse_json(self.body, _MAX_PROBLEM_BYTES), Problem)
        except (Malformed, msgspec.ValidationError):
            told = Problem()
        return Problem(code=told.code, detail=told.detail or self.reason)


async def fetch(
    client: httpx.AsyncClient,
    url: str,
    *,
    max_bytes: int,
    params: Mapping[str, str] | None = None,
    follow_redirects: bool = False,
) -> Reply:
    """A reply of any status is returned. `NoReply` is raised when there is none."""
    try:
        # httpx would unpack a compressed body with no limit, so we ask for a plain one.
        # Without a name of its own, a server would take this client for the first release's.
        headers = {"Accept-Encoding": "identity", "User-Agent": "podium"}
        request = client.build_request("GET", url, params=params, headers=headers, timeout=None)
        # httpx times each read alone, so a server that drips bytes would never trip its timeout.
        async with asyncio.timeout(TIME_LIMIT_SECONDS):
            # httpx would also read a redirect's body with no limit, so we follow them ourselves.
            for _ in range(MAX_REDIRECTS + 1):
                response = await _send(client, request)
                try:
                    if not follow_redirects or response.next_request is None:
                        return await _read(response, max_bytes)
                    request = response.next_request
                finally:
                    await response.aclose()
    except TimeoutError as error:
        raise NoReply(f"{url} did not arrive in {TIME_LIMIT_SECONDS:g} seconds.") from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise NoReply(f"Cannot fetch {url}: {str(error) or type(error).__name__:.200}") from error
    raise NoReply(f"{url} redirects more than {MAX_REDIRECTS} times.")


def download(url: str, max_bytes: int) -> bytes:
    """This fetches one file for a caller with no event loop. Any failure raises `Malformed`."""

    async def fetch_alone() -> Reply:
        async with httpx.AsyncClient() as client:
            return await fetch(client, url, max_bytes=max_bytes, follow_redirects=True)

    try:
        reply = asyncio.run(fetch_alone())
    except NoReply as error:
        raise Malformed(str(error)) from error
    if not reply.ok:
        raise Malformed(f"{url} answered {reply.status}: {reply.problem().detail:.300}")
    return within_limit(reply.body, max_bytes)


async def _send(client: httpx.AsyncClient, request: httpx.Request) -> httpx.Response:
    if not 0 <= (request.url.port or 0) < 2**16:
        raise httpx.InvalidURL("The port is out of range.")
    return await client.send(request, stream=True, follow_redirects=False)


async def _read(response: httpx.Response, max_bytes: int) -> Reply:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > max_bytes:
            break
    return Reply(
        status=response.status_code,
        reason=response.reason_phrase,
        headers=response.headers,
        body=bytes(body),
    )
