"""The manual's commands work, and its links lead somewhere."""

import re

import pytest

from tests.support.clients import ME, OPEN
from tests.support.docs import run_page
from tests.support.service import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_readme_plays_watches_replays_and_verifies_a_race(service):
    printed = run_page("README.md", service, service.start_node())
    assert "Podium" in printed
    assert service.sql("select status from match_list") == [("finished",)]


def test_the_feed(common_service, node, ada):
    ada.create("pig", [ME, OPEN])
    assert '"type":"match.created"' in run_page("docs/feed.md", common_service, node)


def test_writing_a_client(common_service, node):
    printed = run_page("docs/clients.md", common_service, node, until="## Example bots")
    assert '"reason":"completed"' in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_to_a_file_of_the_project_is_whole(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [page.relative_to(ROOT).as_posix() for page in PAGES]
    assert [page for page in pages if f"]({page})" not in readme] == ["README.md"]
