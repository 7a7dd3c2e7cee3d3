import re
from importlib.resources import files
from pathlib import Path

import pytest

from tests.support.clients import refused


def test_the_page_allows_only_its_own_scripts_and_styles(stranger):
    reply = stranger.get("/")
    policy = dict(
        part.split(" ", 1) for part in reply.headers["content-security-policy"].split("; ")
    )
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
    assert not re.search(r"<style|style=|<script(?![^>]* src=)| on\w+=", reply.text)


def test_a_file_comes_from_the_package_and_is_sent_again_only_if_it_changed(stranger):
    reply = stranger.get("/web/core/dom.js")
    assert reply.content == (files("podium") / "web/core/dom.js").read_bytes()
    assert reply.headers["content-type"] == "text/javascript; charset=utf-8"
    again = stranger.get("/web/core/dom.js", headers={"If-None-Match": reply.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")


@pytest.mark.parametrize("path", ["none.js", "core", "types.d.ts", "%2e%2e/app.py", "a/b/c.js"])
def test_nothing_else_is_served(stranger, path):
    assert refused(stranger.get(f"/web/{path}"))[0] == 404


def test_every_command_goes_through_the_function_that_signs():
    unsigned = re.compile(r"""\bpost\(\s*["`]/v1/(matches|queue|championships["`])""")
    scripts = Path(files("podium") / "web").rglob("*.js")
    assert [path.name for path in scripts if unsigned.search(path.read_text())] == []


def test_every_page_and_file_ignores_what_links_and_proxies_add(stranger):
    pages = ["/", "/web/main.js", "/web/core/dom.js", "/docs", "/docs/start.js", "/openapi.json"]
    for path in pages:
        travelled = stranger.get(f"{path}?fbclid=Iw%FF&utm_source=a&utm_source=b", auth=("me", "x"))
        assert (travelled.status_code, travelled.content) == (200, stranger.get(path).content)


def test_a_token_has_a_header_of_its_own_beside_a_proxys_password(stranger, ada):
    def get(path, token=None):
        headers = {"Podium-Authorization": f"Bearer {token}"} if token else {}
        return stranger.get(path, auth=("me", "x"), headers=headers)

    assert get("/v1/games").status_code == 200
    assert get("/v1/me", ada.token).json()["id"] == ada.id
    assert refused(get("/v1/me"))[0] == refused(get("/v1/games", "wrong"))[0] == 401
