import pytest

from tests.support.lobby import ROLL, enter, outcome, socket_to, told

pytestmark = pytest.mark.slow


def test_the_lobby_and_every_stream_work_across_nodes_with_redis_down(service, tmp_path):
    service.settings |= {"redis_url": f"unix://{tmp_path}/absent.sock"}
    node, other_node = service.start_node(), service.start_node()
    ada, bea = node.register(), other_node.register()
    with (
        ada.listen("/v1/me/stream") as hers,
        bea.listen("/v1/me/stream") as theirs,
        node.client().listen("/v1/results/stream") as results,
    ):
        enter(ada, game="pig")
        match = {"id": outcome(bea, enter(bea, game="pig"))["match"]}
        events = told(hers)[0], told(theirs)[0]
        mover, other, news = (
            (ada, bea, theirs) if events == ("turn", "started") else (bea, ada, hers)
        )
        with (
            other.listen(f"/v1/matches/{match['id']}/stream") as messages,
            socket_to(mover, match, "presence=true") as socket,
        ):
            opening = next(messages)
            while socket.next("presence")["connected"] != [0, 1]:
                pass
            assert socket.answer(action=ROLL)["event"] == "reply"
            assert next(messages).id == opening.id + 1
            other.do("resign", match)
            assert socket.rest()[0][-1]["match"]["status"] == "finished"
            assert list(messages)[-1].data["match"]["status"] == "finished"
        while next(news).data["match"]["status"] != "finished":
            pass
        assert next(results).data["match"]["id"] == match["id"]
    assert '"error"' not in node.output() + other_node.output()
