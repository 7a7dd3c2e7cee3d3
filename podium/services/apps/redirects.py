"""Where an app may have a player's browser sent, with a code."""

import re
from collections.abc import Iterable

from podium.domain.refusals import Malformed

MAX_URI_LENGTH = 300

# These are far narrower than a URL's grammar, so that no browser can find another host in one.
_REST = r"(?:[/?][A-Za-z0-9._~:/?@!$&'()*+,;=%-]*)?"
_PORT = r"(?::[0-9]{1,5})?"
_SITE = re.compile(rf"https://(?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*{_PORT}{_REST}")
_LOOPBACK = re.compile(rf"(http://(?:127\.0\.0\.1|\[::1\]|localhost)){_PORT}({_REST})")
# RFC 8252 names a phone app's scheme after its domain. The dot keeps out `javascript:` and such.
_OWN_SCHEME = re.compile(rf"[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)+:(?=/){_REST}")


def check_redirect_uri(uri: str) -> None:
    if not any(kind.fullmatch(uri) for kind in (_SITE, _LOOPBACK, _OWN_SCHEME)):
        raise Malformed(
            f"{uri!a} cannot be a redirect address. Write one like https://club.example/back,"
            " http://127.0.0.1/back or example.club.app:/back, in ASCII, with the host in small"
            " letters, and with no user name or #."
        )


def is_registered(uri: str, registered: Iterable[str]) -> bool:
    """It must be the same text, except that a program on the player's device may pick any port."""
    return _without_local_port(uri) in map(_without_local_port, registered)


def _without_local_port(uri: str) -> str:
    local = _LOOPBACK.fullmatch(uri)
    return local[1] + local[2] if local else uri
