import pytest

from tests.support.docs import blocks, run_page

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("page", ["docs/lobby.md", "docs/streams.md"])
def test_the_commands_print_what_the_page_shows(common_service, node, page):
    assert run_page(page, common_service, node) == "".join(blocks(page, "text"))
