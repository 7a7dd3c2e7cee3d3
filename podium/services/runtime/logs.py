"""JSON log lines on standard error, for our own events and for libraries'."""

import contextlib
import logging
import os
import re
import sys
from datetime import UTC, datetime

import msgspec
import structlog
from cachetools import TTLCache, cached
from structlog.typing import EventDict

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()

_encode = msgspec.json.Encoder(enc_hook=repr).encode
# No call logs a secret on purpose. These are the ways in which an error's text can quote one.
_SECRETS = (
    re.compile(r"(pod_|tkt_)[A-Za-z0-9_-]{20,}"),
    re.compile(r"(://[^\s/:@]*:)\S*(?=@)"),
    re.compile(r"(password=)[^\s&]+"),
    re.compile(r"(DETAIL:  |CONTEXT:  )(?s:.*?)(?=\n\n|\Z)"),
    re.compile(r"(for query argument \$\d+: ).*"),
)
_SIGNS_OF_A_SECRET = (b"pod_", b"tkt_", b"://", b"password=", b":  ", b"query argument")
# The web server calls this an error. It is how a stream drops a client that does not read.
_CUT_SHORT = "ASGI callable returned without completing response."


@cached(TTLCache(maxsize=100, ttl=60))
def warn_seldom(event: str, *, reason: str) -> None:
    """For a trouble that every request may meet: the same line is logged once a minute."""
    log.warning(event, reason=reason)


class _LibraryLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == _CUT_SHORT:
            log.info("reply.cut_short")
            return
        level = logging.ERROR if record.levelno >= logging.ERROR else logging.WARNING
        log.log(level, record.getMessage(), logger=record.name, exc_info=record.exc_info)


class _StandardError:
    def write(self, line: bytes) -> None:
        """One write, so that workers' lines do not mix. A full disk must not fail a request."""
        with contextlib.suppress(OSError):
            os.write(sys.stderr.fileno(), line + b"\n")

    debug = info = warning = error = write


def _render(logger: object, method: str, event: EventDict) -> bytes:
    event["timestamp"] = datetime.now(UTC)
    with contextlib.suppress(UnicodeError):
        if not any(map((line := _encode(event)).__contains__, _SIGNS_OF_A_SECRET)):
            return line
    return _encode({name: _without_secrets(value) for name, value in event.items()})


def _without_secrets(value: object) -> object:
    if value is None or isinstance(value, int | float | datetime):
        return value
    text = str(value).encode(errors="backslashreplace").decode()
    for secret in _SECRETS:
        text = secret.sub(r"\1[hidden]", text)
    return text


def configure_logs(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.format_exc_info,
            _render,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _StandardError(),
        cache_logger_on_first_use=True,
    )
    # Below WARNING, the web server would log whole URLs, and a URL can hold a ticket.
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLines()], force=True)
    logging.captureWarnings(True)
