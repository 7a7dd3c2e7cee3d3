"""Reads PODIUM_DATABASE_URL as libpq would, where the driver reads it otherwise."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from podium.services.refusals import Unavailable

_CONNECT_SECONDS = 10
# The driver would send these options of libpq's to the server, which knows none of them.
_NOT_NEEDED = {
    "client_encoding",
    "connect_timeout",
    "fallback_application_name",
    "gssdelegation",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "max_protocol_version",
    "min_protocol_version",
    "sslcompression",
    "sslkeylogfile",
    "sslsni",
    "target_session_attrs",
    "tcp_user_timeout",
}
# These it cannot honour either, and whoever relies on one should be told.
_NOT_HONOURED = {
    "channel_binding",
    "gssencmode",
    "hostaddr",
    "require_auth",
    "requirepeer",
    "sslcertmode",
    "sslcrldir",
}
_NO_DEMAND = ("allow", "disable", "prefer")


class Host(NamedTuple):
    """One host of the URL. `name` holds no password, so it can be shown."""

    name: str
    address: str
    options: Mapping[str, str]

    @property
    def libpq_url(self) -> str:
        return _with_options(self.address, self.options)

    @property
    def driver_url(self) -> str:
        dropped = _NOT_NEEDED | _NOT_HONOURED
        if self.trusts_the_system:
            dropped |= {"sslrootcert", "sslmode"}
        kept = {name: value for name, value in self.options.items() if name not in dropped}
        return _with_options(self.address, kept)

    @property
    def trusts_the_system(self) -> bool:
        return self.options.get("sslrootcert") == "system"


class DatabaseUrl(NamedTuple):
    hosts: list[Host]
    connect_seconds: int
    not_honoured: list[str]


def read_database_url(url: str) -> DatabaseUrl:
    try:
        return _read(url)
    except ValueError:
        raise unusable_url() from None


def unusable_url() -> Unavailable:
    """A parser's own message can quote a piece of the password, so it is never shown."""
    detail = (
        "PODIUM_DATABASE_URL is not usable. Write postgresql://USER:PASSWORD@HOST:PORT/NAME,"
        " and percent-encode any of @ : / ? # % in the password. Check its options too:"
        " sslmode=verify-full needs sslrootcert, which is a file or `system`."
    )
    return Unavailable("database_away", detail)


def _read(url: str) -> DatabaseUrl:
    scheme, _, rest = url.partition("://")
    # The standard parser takes brackets for one IPv6 address, so it is not shown the hosts.
    netloc = rest.partition("/")[0].partition("?")[0]
    parts = urlsplit(f"//{rest.removeprefix(netloc)}")
    login, at, places = netloc.rpartition("@")
    if "@" in login or "#" in netloc:
        raise ValueError
    options = dict(parse_qsl(parts.query, strict_parsing=True))
    hosts = []
    if places:
        for place in places.split(","):
            hosts.append(Host(place, f"{scheme}://{login}{at}{place}{parts.path}", options))
    else:
        names, ports = options.get("host", "").split(","), options.get("port", "").split(",")
        for name, port in zip(names, ports * len(names) if len(ports) == 1 else ports, strict=True):
            own = options | {"host": name, "port": port}
            shown = f"{name}:{port}" if port else name
            hosts.append(Host(shown, f"{scheme}://{netloc}{parts.path}", own))
    seconds = int(options.get("connect_timeout", 0))
    demands = [name for name, value in options.items() if value not in _NO_DEMAND]
    return DatabaseUrl(
        hosts=hosts,
        connect_seconds=seconds if seconds > 0 else _CONNECT_SECONDS,
        not_honoured=[name for name in demands if name in _NOT_HONOURED],
    )


def _with_options(address: str, options: Mapping[str, str]) -> str:
    query = urlencode({name: value for name, value in options.items() if value}, quote_via=quote)
    return f"{address}?{query}" if query else address
