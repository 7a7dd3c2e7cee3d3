"""Settings, read from PODIUM_* environment variables."""

import ipaddress
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import msgspec.inspect

from podium.domain.log.submissions import witnesses_in
from podium.domain.mismatches import describe
from podium.domain.refusals import Malformed
from podium.services.webhooks.networks import Networks

Positive = Annotated[int, msgspec.Meta(ge=1, le=10**9)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Each field `x` is the variable PODIUM_X."""

    database_url: str = ""
    redis_url: str = ""
    data_dir: str = ""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    database_connections: Annotated[int, msgspec.Meta(ge=4, le=1000)] = 12
    cached_matches: Positive = 5000
    max_requests_in_flight: Positive = 1000
    waiting_seconds: Positive = 24 * 60 * 60
    checkin_max_speed: Annotated[float, msgspec.Meta(gt=0, le=1e12)] = 30
    checkins: Literal["open", "discreet"] = "open"
    rate_limits: Literal["on", "off"] = "on"
    requests_per_token_minute: Positive = 3000
    requests_per_address_minute: Positive = 6000
    sign_ins_per_minute: Positive = 60
    registrations_per_address_hour: Positive = 1000
    bot_seats_per_address_hour: Positive = 5000
    max_open_streams: Positive = 50
    max_open_matches: Positive = 100
    trusted_proxies: str = ""
    webhook_networks: str = "public"
    log_signing: Literal["on", "off"] = "on"
    witnesses: str = ""

    @property
    def folder(self) -> Path:
        return Path(self.data_dir)


_FIELDS = {f"PODIUM_{field.name.upper()}": field for field in msgspec.structs.fields(Settings)}
# These are read where they are used, by commands that may have no `Settings`.
_READ_ELSEWHERE = (
    "PODIUM_GAMES",
    "PODIUM_LOCAL_SERVERS",
    "PODIUM_CACHE_DIR",
    "PODIUM_CONDA_CHANNEL",
)
_FOR_TESTS = re.compile(r"PODIUM_(TEST_\w+|CHROMIUM|PUBLIC_DATA)")
# Kubernetes gives every pod these, for each service whose name is or starts with "podium".
_SERVICE_LINK = re.compile(r"\w+_(SERVICE_(HOST|PORT\w*)|PORT_\d+_(TCP|UDP|SCTP)\w*)")
_FLAGS = ("HOST", "PORT", "WORKERS", "DEMO")
_SYNONYMS = {
    **dict.fromkeys(("true", "yes", "1"), "on"),
    **dict.fromkeys(("false", "no", "0"), "off"),
    "warn": "warning",
}
_QUOTES = ('"', "'", "\u201c", "\u2018")


def settings_from_environment(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {}
    for name in (*_FIELDS, *_READ_ELSEWHERE):
        if text := environment.get(name, "").strip():
            check_as_meant(name, text, is_folder=name.endswith("_DIR"))
            if field := _FIELDS.get(name):
                given[field.name] = _value(name, text, field.type)
    _check_proxies(given.get("trusted_proxies", ""))
    Networks.parse(given.get("webhook_networks", ""))
    witnesses_in(given.get("witnesses", ""))
    return Settings(**given)


def check_as_meant(name: str, text: str, *, is_folder: bool) -> None:
    """Refuses what a shell would have taken away, and Docker's env files leave in.

    Any text names a folder, so such a mistake would start an empty ledger in a new one. The value
    is not repeated, since it may hold a password.
    """
    if text.startswith(_QUOTES):
        mistake = "its value has quotes around it. Write it without them"
    elif re.match(r"\$[{A-Z]", text) and (is_folder or name.endswith("_URL")):
        mistake = "its value starts with a variable that was not expanded. Write it in full"
    elif is_folder and re.search(r"\s#\s", text):
        mistake = "its value ends in a comment. Put that on a line of its own"
    else:
        return
    raise Malformed(f"{name} is not usable: {mistake}.")


def stray_variables(environment: Mapping[str, str] = os.environ) -> list[str]:
    """A warning for each variable that seems meant for Podium, and that nothing reads."""
    known = {name.removeprefix("PODIUM_"): name for name in (*_FIELDS, *_READ_ELSEWHERE)}
    known |= {flag: f"the flag --{flag.lower()}" for flag in _FLAGS}
    warnings = []
    for name, value in sorted(environment.items()):
        is_link = _SERVICE_LINK.fullmatch(name) or re.match("(tcp|udp|sctp)://", value)
        is_read = name in known.values() or _FOR_TESTS.fullmatch(name)
        if name.upper().startswith("PODIUM_") and not (is_link or is_read):
            meant = name.upper().removeprefix("PODIUM_").replace("DB_", "DATABASE_")
            [nearest] = get_close_matches(meant, known, n=1, cutoff=0)
            warnings.append(
                f"{name} is no setting, and is ignored. The nearest is {known[nearest]}."
            )
    return warnings


def _value(name: str, text: str, shape: Any) -> Any:
    word = text.lower()
    switch = _SYNONYMS.get(word, word)
    # Only text keeps its case. A switch may be a `bool`, or have the choices `on` and `off`.
    is_text = isinstance(msgspec.inspect.type_info(shape), msgspec.inspect.StrType)
    for spelling in (
        [text] if is_text else [word, switch, {"on": True, "off": False}.get(switch, word)]
    ):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(spelling, shape, strict=False)
    raise Malformed(f"{name}={text!r} is not usable. Write {describe(shape)}.")


def _check_proxies(listed: str) -> None:
    """The web server would pass over a mistake in silence, and trust nobody."""
    try:
        for proxy in listed.split(",") if listed != "*" else ():
            if proxy.strip():
                ipaddress.ip_network(proxy.strip())
    except ValueError as error:
        raise Malformed(
            f"PODIUM_TRUSTED_PROXIES={listed!r} is not usable: {error}."
            " Give addresses or networks such as 10.0.0.0/8, with commas between."
        ) from error
