import pytest

from tests.support.faults.ordeal import run_ordeal

pytestmark = pytest.mark.slow


def test_nothing_is_lost_while_a_node_postgres_redis_and_connections_die(tmp_path):
    tally = run_ordeal(tmp_path, seed=1)
    assert set(tally.harms) == {"kill_a_node", "kill_postgres", "kill_redis", "cut_connections"}
    assert set(tally.setbacks) == {"no reply", "503", "stream cut"}
