import pytest

from podium.services.cursors import cursor_for
from tests.support.charts import beaten, contested
from tests.support.clients import BOT, ME, OPEN, invite, ok, play, refused
from tests.support.collecting import podium
from tests.support.docs import run_page


def row_of(player, game="pig", **params):
    page = ok(player.get(f"/v1/charts/{game}", params={"around": player.id, "limit": 1, **params}))
    [row] = page["items"]
    return row


def on_chart(player, game="pig"):
    return player.get(f"/v1/charts/{game}", params={"around": player.id}).status_code == 200


def started(host, guest, game="pig", rated=True):
    return guest.do("join", host.create(game, [ME, invite(guest)], rated=rated))


def test_f15_a_row_sums_the_matches_that_it_leads_to(ada, bea):
    play(contested(ada, bea), [ada, bea])
    beaten(ada, bea)
    ada.do("resign", started(ada, bea, rated=False))
    for player in (ada, bea):
        row = row_of(player)
        behind = ok(player.get(row["podiums"]))["items"]
        assert (row["player"], row["name"], row["matches"]) == (player.id, player.name, 2)
        assert len(behind) == 2
        assert row["points"] == sum(place["score"] for place in behind)
        assert row["wins"] == sum(place["place"] == 1 for place in behind)
        assert row["provisional"]
    assert row_of(ada)["points"] + row_of(bea)["points"] >= 30


def test_f15_sort_by_rating_ranks_by_skill_not_points(ada, bea):
    beaten(ada, bea)
    assert row_of(ada)["rank"] == row_of(bea)["rank"]
    assert row_of(ada, sort="rating")["rank"] < row_of(bea, sort="rating")["rank"]
    assert row_of(ada)["rating"] > 1000 > row_of(bea)["rating"]


def test_f15_nobody_gains_by_beating_an_account_that_resigns_before_moving(node, ada):
    puppets = [node.register() for _ in range(5)]
    for puppet in puppets:
        puppet.do("resign", started(ada, puppet))
    assert [row_of(ada)[name] for name in ("points", "wins", "rating")] == [0, 0, 1000]
    assert row_of(puppets[0])["rating"] < 1000
    only = {"around": ada.id, "provisional": False}
    assert refused(ada.get("/v1/charts/pig", params=only)) == (404, "not_found")
    for puppet in puppets:
        beaten(ada, puppet)
    assert row_of(ada, provisional=False)["wins"] == 5


def test_f15_two_who_only_pass_gain_nothing(ada, bea):
    for actions in (["pass"], ["draw", "pass", "draw", "pass", "pass"]):
        match = started(ada, bea, "florence")
        left = {0: list(actions), 1: list(actions)}
        while match["status"] == "playing":
            [seat] = match["to_act"]
            match = (ada, bea)[seat].act(match, {"type": f"florence.{left[seat].pop(0)}"})
    row = row_of(ada, "florence")
    assert [row[name] for name in ("matches", "wins", "rating")] == [2, 0, 1000]


def test_f15_a_match_with_a_bot_never_counts(ada, bea):
    ada.do("resign", ada.create("pig", [ME, BOT], rated=True))
    race = bea.do("join", ada.create("formula-elf", [ME, OPEN, BOT], rated=True))
    ada.do("resign", race)
    bea.do("resign", race)
    assert ada.await_end(race)["status"] == "finished"
    assert not on_chart(ada)
    assert not on_chart(ada, "formula-elf")
    assert not on_chart(bea, "formula-elf")


def test_unfinished_and_aborted_matches_do_not_count(ada, bea):
    started(ada, bea)
    bea.do("decline", ada.create("pig", [ME, invite(bea)], rated=True))
    assert refused(ada.get("/v1/charts/pig", params={"around": ada.id})) == (404, "not_found")


def test_a_seat_counts_for_whoever_had_it_at_the_start(node, ada, bea):
    leaver = node.register()
    match = leaver.do("join", ada.create("formula-elf", [OPEN, OPEN], rated=True))
    leaver.do("leave", match)
    ada.do("join", match)
    bea.do("join", match)
    ada.do("resign", match)
    if ada.match(match)["status"] == "playing":
        bea.do("resign", match)
    assert [on_chart(each, "formula-elf") for each in (leaver, ada, bea)] == [False, True, True]
    assert not on_chart(ada, "pig")


def test_an_erased_player_keeps_their_row_without_a_name(common_service, ada, bea, stranger):
    bea.do("resign", started(ada, bea))
    before = row_of(bea)
    common_service.sql("delete from players where id = $1", bea.id)
    [row] = ok(stranger.get("/v1/charts/pig", params={"around": bea.id, "limit": 1}))["items"]
    assert row == before | {"name": None}
    assert len(ok(stranger.get(row["podiums"]))["items"]) == 1


@pytest.mark.parametrize(
    "params",
    [
        {"sort": "wins"},
        {"around": "no such id!"},
        {"cursor": "nonsense"},
        {"cursor": cursor_for(["rating", 3, "a"])},
        {"cursor": cursor_for(["points", -(2**63), "a"])},
        {"cursor": cursor_for(["points", 3, "\0"])},
    ],
)
def test_a_bad_query_is_refused(stranger, params):
    assert refused(stranger.get("/v1/charts/pig", params=params)) == (400, "malformed")


def test_an_unknown_game_has_no_chart(stranger):
    assert refused(stranger.get("/v1/charts/chess")) == (404, "not_found")


def test_a_rebuild_gives_the_same_chart_and_mends_a_spoilt_one(service):
    node = service.start_node()
    ada, bea, cleo = (node.register() for _ in range(3))
    first, unfinished = started(ada, bea), contested(ada, cleo)
    cleo.do("resign", started(bea, cleo))
    play(first, [ada, bea])

    def charts():
        return [ok(ada.get("/v1/charts/pig", params={"sort": by})) for by in ("points", "rating")]

    before = charts()
    assert len(before[0]["items"]) == 3
    service.sql("update chart_rows set points = 999, rating = 1 where player = $1", cleo.id)
    service.sql("delete from chart_state")
    assert charts() != before
    assert podium("rebuild", service=service).exit_code == 0
    assert charts() == before
    ada.do("resign", unfinished)
    assert row_of(cleo)["wins"] == 1


def test_the_charts_page_runs(common_service, node):
    assert run_page("docs/charts.md", common_service, node).startswith("{")
