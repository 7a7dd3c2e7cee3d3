import pytest

from tests.support.docs import run_page
from tests.support.public_log import finished

pytestmark = pytest.mark.slow


def test_the_commands_of_the_public_logs_page_work(service):
    node = service.start_node()
    finished(node.register(), node.register(), "florence", rated=True)
    printed = run_page("docs/public-log.md", service, node)
    assert printed.count("Verified: every check holds.") == 2
    assert "1 export verified, and 0 not." in printed
    assert '"replayed": 0' in printed
    assert "A new log has begun." in printed
