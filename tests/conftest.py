import pytest

from tests.support.release import history_has_release, installed_release
from tests.support.servers import real_servers
from tests.support.service import Service


# This hook has to run before pytest's own, which applies `-m`.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "release"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def servers():
    with real_servers() as running:
        yield running


@pytest.fixture(scope="session")
def common_service(servers, tmp_path_factory):
    """One installation for every test that needs none of its own. Tests must not disturb it."""
    service = Service(servers, tmp_path_factory.mktemp("service"))
    yield service
    service.close()


@pytest.fixture(scope="session")
def common_node(common_service):
    return common_service.start_node()


@pytest.fixture(scope="module")
def node(common_service, common_node):
    """Whoever a module leaves in the queue is taken out, or a later test would be given them."""
    yield common_node
    common_service.sql("update queue_entries set status = 'left' where status = 'waiting'")


@pytest.fixture(scope="session")
def other_node(common_service):
    """A second node on the database of `node`."""
    return common_service.start_node()


@pytest.fixture(scope="session")
def release():
    """The released Podium. A test that uses it is slow, since the first one installs it."""
    if not history_has_release():
        pytest.skip("This copy lacks the git history that holds the release.")
    return installed_release()


@pytest.fixture
def service(servers, tmp_path):
    """An empty installation with no node yet, for a test that kills, counts or tampers."""
    service = Service(servers, tmp_path)
    yield service
    service.close()


@pytest.fixture
def ada(node):
    return node.register()


@pytest.fixture
def bea(node):
    return node.register()


@pytest.fixture
def stranger(node):
    """A client with no token."""
    return node.client()
