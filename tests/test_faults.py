import pytest

from tests.support.faults.ordeal import run_failovers, run_ordeal

pytestmark = pytest.mark.slow


def test_nothing_is_lost_while_a_node_postgres_redis_and_connections_die(tmp_path):
    tally = run_ordeal(tmp_path, seed=1)
    assert set(tally.harms) == {"kill_a_node", "kill_postgres", "kill_redis", "cut_connections"}
    assert set(tally.setbacks) == {"no reply", "503", "stream cut"}


def test_nothing_is_lost_when_patroni_replaces_a_primary_that_then_comes_back(tmp_path):
    tally = run_failovers(tmp_path, seed=1)
    assert tally.harms == {"kill_the_primary": 1}
    assert tally.setbacks["503"] > 0
