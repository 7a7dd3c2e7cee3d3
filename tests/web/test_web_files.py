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
