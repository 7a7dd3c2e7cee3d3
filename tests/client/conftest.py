import uuid

import pytest

from podium.client import Client
from tests.support import pig


@pytest.fixture
def player(node):
    """This makes a registered client, which has its player's `id`."""
    made = []

    def register(url=node.url, sign=True, **how):
        made.append(client := Client(url, games=[pig.EDITION], sign=sign, signing_secret=bytes(32)))
        client.id = client.register(f"player {uuid.uuid4().hex[:12]}", **how).id
        return client

    yield register
    for client in made:
        client.close()
