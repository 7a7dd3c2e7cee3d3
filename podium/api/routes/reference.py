"""The OpenAPI document, and a page to browse it that needs no outside network."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from litestar import Response, Router, get
from litestar.params import FromPath

from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Part
from podium.domain.refusals import NotFound

_PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Podium API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="api"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>
"""
_START = b'SwaggerUIBundle({url: "/openapi.json", dom_id: "#api", validatorUrl: null});\n'
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"
_MEDIA_TYPES = {
    "swagger-ui.css": "text/css",
    "swagger-ui-bundle.js": "text/javascript",
    "start.js": "text/javascript",
}


@get("/openapi.json")
async def openapi(request: ApiRequest, document: Part[bytes]) -> Response[bytes]:
    return with_etag(request, document)


@get("/docs")
async def docs() -> Response[bytes]:
    headers = {"content-security-policy": _POLICY}
    return Response(_PAGE, media_type="text/html", headers=headers)


@get("/docs/{name:str}")
async def docs_asset(request: ApiRequest, name: FromPath[str]) -> Response[bytes]:
    if name not in _MEDIA_TYPES:
        raise NotFound("There is no such file.")
    return with_etag(request, _asset(name), _MEDIA_TYPES[name])


@cache
def _asset(name: str) -> bytes:
    if name == "start.js":
        return _START
    package = find_spec("swagger_ui")
    assert package is not None
    assert package.origin is not None
    return (Path(package.origin).parent / "static" / name).read_bytes()


router = Router(
    "/",
    include_in_schema=False,
    opt={"anonymous": True},
    route_handlers=[openapi, docs, docs_asset],
)
