import pytest

from tests.support.receivers import LOOPBACK
from tests.support.service import Service


@pytest.fixture(scope="package")
def site(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("hooks"), webhook_networks=LOOPBACK)
    service.start_node()
    yield service
    service.close()


@pytest.fixture
def node(site):
    yield site.nodes[0]
    # A later test's server could be given the port of this one's receiver.
    site.sql("delete from webhooks")
