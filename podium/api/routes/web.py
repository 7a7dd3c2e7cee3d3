"""The web client: its page, and the files of `podium/web`."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from podium.api.endpoint import Call, route
from podium.api.replies import Reply, with_etag
from podium.domain.refusals import NotFound

# The map asks the one outside host for tiles only once a visitor turns them on.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' https://tile.openstreetmap.org; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "strict-origin",
    "permissions-policy": "geolocation=(self)",
}
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


@route("GET", "/", documented=False)
async def web_page(call: Call) -> Reply:
    return _serve(call, "index.html")


@route("GET", "/web/{name}", documented=False)
async def web_file(call: Call, name: str) -> Reply:
    return _serve(call, name)


@route("GET", "/web/{name}/{inner}", documented=False)
async def web_inner_file(call: Call, name: str, inner: str) -> Reply:
    return _serve(call, f"{name}/{inner}")


def _serve(call: Call, path: str) -> Reply:
    file, media_type = _catalogue().get(path), _MEDIA_TYPES.get(path.rpartition(".")[2])
    if file is None or media_type is None:
        raise NotFound("There is no such file.")
    held = call.headers.get("if-none-match")
    return with_etag(file.read_bytes(), held, f"{media_type}; charset=utf-8", _HEADERS)


@cache
def _catalogue() -> dict[str, Traversable]:
    """A request only ever picks from this list, so it cannot name a file outside the folder."""
    return dict(_walk(files("podium") / "web", ""))


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        else:
            yield prefix + item.name, item
