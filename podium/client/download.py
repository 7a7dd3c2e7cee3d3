"""Fetches from a server that is not trusted, within limits of size and time."""

import asyncio

import httpx
import msgspec

from podium.client.files import parse_json, within_limit
from podium.domain.refusals import Malformed

TIME_LIMIT_SECONDS = 60.0
MAX_REDIRECTS = 5
_MAX_PROBLEM_BYTES = 64 * 1024


class _Problem(msgspec.Struct):
    detail: str


def download(url: str, max_bytes: int) -> bytes:
    async def once() -> bytes:
        async with httpx.AsyncClient() as client:
            return await fetch(client, url, max_bytes)

    return asyncio.run(once())


async def fetch(client: httpx.AsyncClient, url: str, max_bytes: int) -> bytes:
    """The body of a 200 reply. Raises `Malformed`."""
    try:
        # httpx times each read alone, which a server that drips bytes would never trip.
        async with asyncio.timeout(TIME_LIMIT_SECONDS):
            return await _follow(client, url, max_bytes)
    except TimeoutError as error:
        raise Malformed(f"{url} did not arrive in {TIME_LIMIT_SECONDS:g} seconds.") from error
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise Malformed(f"Cannot fetch {url}: {str(error) or type(error).__name__}") from error


async def _follow(client: httpx.AsyncClient, url: str, max_bytes: int) -> bytes:
    # httpx would unpack a compressed body, and read a redirect's, with no limit.
    request = client.build_request(
        "GET", url, headers={"Accept-Encoding": "identity"}, timeout=None
    )
    for _ in range(MAX_REDIRECTS + 1):
        if not 0 <= (request.url.port or 0) < 2**16:
            raise httpx.InvalidURL("The port is out of range.")
        reply = await client.send(request, stream=True, follow_redirects=False)
        try:
            if reply.status_code == httpx.codes.OK:
                return within_limit(await _body(reply, max_bytes), max_bytes)
            if reply.next_request is None:
                why = _detail(await _body(reply, _MAX_PROBLEM_BYTES)) or reply.reason_phrase
                raise Malformed(f"{url} answered {reply.status_code}: {why:.300}")
            request = reply.next_request
        finally:
            await reply.aclose()
    raise Malformed(f"{url} redirects more than {MAX_REDIRECTS} times.")


async def _body(reply: httpx.Response, max_bytes: int) -> bytes:
    """The body, or enough of it to show that it is too long."""
    body = bytearray()
    async for chunk in reply.aiter_raw():
        body += chunk
        if len(body) > max_bytes:
            break
    return bytes(body)


def _detail(body: bytes) -> str | None:
    try:
        return msgspec.convert(parse_json(body, _MAX_PROBLEM_BYTES), _Problem).detail
    except (Malformed, msgspec.ValidationError):
        return None
