import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from podium.domain.log.tree import is_consistent, is_included
from podium.projections.catalogue import PROJECTIONS
from podium.services.storage.follower import rebuild
from tests.support.clients import ME, OPEN, ok, refused
from tests.support.public_log import finished, head_of, leaves_of, root_of, started


def hashes(client, route, **params):
    return [bytes.fromhex(h) for h in ok(client.get(f"/v1/log/{route}", params=params))["hashes"]]


def test_a_start_and_an_end_are_signed_as_soon_as_they_are_answered(ada, bea):
    called_off = ada.do("abort", ada.create("pig", [ME, OPEN]))
    start = started(ada, bea)
    end = bea.do("resign", start)
    head = head_of(ada)
    leaves = leaves_of(ada, head.size)
    assert root_of(leaves) == head.root
    assert [leaf for leaf in leaves if start["id"] in leaf or called_off["id"] in leaf] == [
        f"started match:{start['id']} {start['seq']} {start['hash']}",
        f"ended match:{end['id']} {end['seq']} {end['hash']}",
    ]


def test_proofs_hold_for_the_latest_leaves_and_sizes(ada, bea):
    for _ in range(4):
        finished(ada, bea)
    head = head_of(ada)
    leaves = leaves_of(ada, head.size)
    for size in range(head.size - 7, head.size + 1):
        root = root_of(leaves[:size])
        proof = hashes(ada, "consistency", **{"from": size, "to": head.size})
        assert is_consistent(size, root, head.size, head.root, proof)
        for index in (0, size // 2, size - 1):
            proof = hashes(ada, "inclusion", index=index, size=size)
            assert is_included(leaves[index].encode(), index, size, root, proof)


@pytest.mark.parametrize(
    "asked",
    [
        "inclusion?index=0",
        "inclusion?index=1&size=1",
        "inclusion?index=0&size=9007199254740991",
        "inclusion?index=-1&size=1",
        "consistency?from=2&to=1",
        "consistency?from=1&to=9007199254740991",
        "leaves?limit=1001",
        "leaves?start=99999999999999999999",
    ],
)
def test_what_the_log_cannot_answer_is_refused(stranger, asked):
    assert refused(stranger.get(f"/v1/log/{asked}")) == (400, "malformed")


def test_there_are_no_leaves_past_the_end(stranger):
    assert ok(stranger.get("/v1/log/leaves?start=9007199254740991")) == {"items": []}


def test_two_busy_nodes_sign_one_log(node, other_node):
    def play_and_look(through):
        winner, loser = through.register(), through.register()
        return [finished(winner, loser) and head_of(winner) for _ in range(5)]

    with ThreadPoolExecutor() as threads:
        seen = threads.map(play_and_look, [node, other_node] * 2)
        heads = {head for heads in seen for head in heads}
    leaves = leaves_of(node.client(), max(head.size for head in heads))
    assert len(set(leaves)) == len(leaves)
    assert all(root_of(leaves[: head.size]) == head.root for head in heads)


def test_leaves_keep_their_order_through_a_rebuild(common_service, ada, bea):
    first, second = started(ada, bea), started(ada, bea)
    bea.do("resign", second)
    bea.do("resign", first)
    size = head_of(ada).size
    before = leaves_of(ada, size)
    asyncio.run(rebuild(common_service.database_url, PROJECTIONS))
    finished(ada, bea)
    assert leaves_of(ada, size) == before
    ours = [leaf.split()[1] for leaf in before if first["id"] in leaf or second["id"] in leaf]
    assert ours == [f"match:{match['id']}" for match in (first, second, second, first)]


@pytest.mark.parametrize("table", ["log_leaves", "log_subtrees"])
def test_the_logs_tables_are_append_only(common_service, node, table):
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        common_service.sql(f"delete from {table}")
