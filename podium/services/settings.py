"""Settings, read from PODIUM_* environment variables."""

import ipaddress
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from podium.domain.refusals import Malformed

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
    log_signing: Literal["on", "off"] = "on"

    @property
    def folder(self) -> Path:
        return Path(self.data_dir)


def settings_from_environment(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {}
    for field in msgspec.structs.fields(Settings):
        name = f"PODIUM_{field.name.upper()}"
        if text := environment.get(name, "").strip():
            value = text if field.type is str else text.lower()
            try:
                given[field.name] = msgspec.convert(value, field.type, strict=False)
            except msgspec.ValidationError as error:
                raise Malformed(f"{name}={text!r} is not usable: {error}.") from error
    _check_proxies(given.get("trusted_proxies", ""))
    return Settings(**given)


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
