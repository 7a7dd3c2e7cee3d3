import pytest

from podium.services.node import running_node
from podium.services.settings import Settings


@pytest.fixture
def settings(service):
    urls = {"database_url": service.database_url, "redis_url": service.redis_url}
    return Settings(**urls, data_dir=str(service.folder), webhook_networks="none")


@pytest.fixture
async def core(settings):
    """A node in the test's own process."""
    async with running_node(settings) as node:
        yield node
