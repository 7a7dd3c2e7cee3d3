from tests.support.charts import beaten
from tests.support.clients import ME, OPEN, ok, refused
from tests.support.lobby import started

RESULTS = "/v1/results/stream"


def next_of(messages, player):
    """Other tests' matches finish too."""
    return next(each for each in messages if each.data["match"]["creator"] == player.id)


def test_a_result_comes_with_the_chart_rows_that_it_changed(ada, bea, other_node):
    with other_node.client().listen(RESULTS) as messages:
        ada.do("abort", ada.create("pig", [ME, OPEN]))
        friendly = bea.do("resign", started(ada, bea, game="florence"))
        rated = beaten(ada, bea)
        first, second = next_of(messages, ada), next_of(messages, ada)
    assert (first.event, first.id, first.data["chart"]) == ("result", friendly["position"], [])
    assert second.data["hash"] == rated["hash"]
    assert second.data["match"].items() <= rated.items()
    winner, loser = second.data["chart"]
    assert (winner["player"], winner["wins"], loser["player"]) == (ada.id, 1, bea.id)
    assert winner in ok(ada.get("/v1/charts/pig", params={"around": ada.id}))["items"]
    entry = ok(ada.post("/v1/queue", json={"game": "pig"}), 201)
    ok(ada.delete(f"/v1/queue/{entry['id']}"))
    assert entry["rating"] == winner["rating"] > loser["rating"]


def test_it_resumes_once_and_in_order_and_keeps_to_one_game(ada, bea, stranger):
    def finish(game="pig"):
        return bea.do("resign", started(ada, bea, game=game))["position"]

    seen, *missed = finish(), finish(), finish()
    finish("florence")
    resume = {"params": {"game": "pig", "after": 0}, "headers": {"Last-Event-ID": str(seen)}}
    with stranger.listen(RESULTS, **resume) as messages:
        missed.append(finish())
        assert [next_of(messages, ada).id for _ in missed] == missed
        live = finish()
        assert next_of(messages, ada).id == live
        with stranger.listen(RESULTS, **resume) as second:
            assert [next_of(second, ada).id for _ in range(4)] == [*missed, live]


def test_an_unknown_game_or_a_position_to_come_is_refused(stranger):
    assert refused(stranger.get(RESULTS, params={"game": "chess"})) == (400, "unknown_game")
    assert refused(stranger.get(RESULTS, params={"after": 2**52})) == (400, "malformed")
