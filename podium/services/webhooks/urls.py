"""Reads the URL of a new webhook, without touching the network."""

import socket
from contextlib import suppress

import httpx

from podium.domain.refusals import Malformed
from podium.services.webhooks.networks import Networks


def checked_url(given: str, networks: Networks) -> str:
    """Refuses what can never be called. A host's name is judged at each delivery instead."""
    try:
        url = httpx.URL(given.strip())
        host = url.host
        url.raw_host.decode("ascii").encode("idna")
    except (httpx.InvalidURL, ValueError):
        url, host = httpx.URL(), ""
    port = 80 if url.port is None else url.port
    if url.scheme not in ("http", "https") or not host or "%" in host or not 0 < port < 2**16:
        raise Malformed("`url` must be a whole address, such as https://example.com/podium.")
    if url.userinfo:
        raise Malformed("`url` cannot hold a name or password: check the signature instead.")
    if (address := _address_in(host)) and not networks.allow(address):
        detail = f"This server does not call {host}. Its PODIUM_WEBHOOK_NETWORKS says what it does."
        raise Malformed(detail, "address_not_allowed")
    return str(url.copy_with(fragment=None))


def _address_in(host: str) -> str | None:
    if host == "localhost":
        return "127.0.0.1"
    with suppress(OSError):
        # This also reads spellings such as 0x7f.1, as a resolver would.
        return socket.inet_ntoa(socket.inet_aton(host))
    return host if ":" in host else None
