"""The web client: its page, and the files of `podium/web`."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from litestar import Response, Router, get
from litestar.params import FromPath

from podium.api.replies import with_etag
from podium.api.requests import ApiRequest
from podium.domain.refusals import NotFound

# The map asks the one outside host for tiles only once a visitor turns them on.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' https://tile.openstreetmap.org; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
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
    "json": "application/manifest+json",
    "png": "image/png",
    "svg": "image/svg+xml; charset=utf-8",
}


@get("/")
async def web_page(request: ApiRequest) -> Response[bytes]:
    return _serve(request, "index.html")


@get("/web/{name:str}")
async def web_file(request: ApiRequest, name: FromPath[str]) -> Response[bytes]:
    return _serve(request, name)


@get("/web/{name:str}/{inner:str}")
async def web_inner_file(
    request: ApiRequest, name: FromPath[str], inner: FromPath[str]
) -> Response[bytes]:
    return _serve(request, f"{name}/{inner}")


@get("/worker.js")
async def web_worker(request: ApiRequest) -> Response[bytes]:
    """Its text changes with any file of the client, which is how a browser learns of an upgrade."""
    names = [name for name in _catalogue() if name.rpartition(".")[2] in _MEDIA_TYPES]
    client = {"version": _version(), "paths": ["/", *sorted(f"/web/{name}" for name in names)]}
    return _serve(request, "worker.js", f"const CLIENT = {json.dumps(client)};\n".encode())


def _serve(request: ApiRequest, path: str, preface: bytes = b"") -> Response[bytes]:
    file, media_type = _catalogue().get(path), _MEDIA_TYPES.get(path.rpartition(".")[2])
    if file is None or media_type is None:
        raise NotFound("There is no such file.")
    headers = _HEADERS | {"podium-client": _version()}
    return with_etag(request, preface + file.read_bytes(), media_type, headers)


@cache
def _version() -> str:
    digest = hashlib.sha256(repr(_HEADERS).encode())
    for name, file in sorted(_catalogue().items()):
        digest.update(name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]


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


# A link picks up parameters such as `fbclid` on its travels, and an anonymous route reads none.
router = Router(
    "/",
    include_in_schema=False,
    opt={"anonymous": True},
    route_handlers=[web_page, web_worker, web_file, web_inner_file],
)
