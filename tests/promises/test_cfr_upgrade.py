"""A CFR season that the release began under rules 1 is finished under rules 2."""

from tests.support.championships import await_end, enter, match_of, path_of
from tests.support.clients import ME, play


def test_a_released_season_finishes_and_the_released_verifier_says_it_is_too_old(release, service):
    old = release.start_node(service)
    ada = old.register()
    rounds = [{"options": {"track": "monaco", "laps": 1}}] * 2
    season = enter(ada, "cfr", [ME, {"type": "historical"}], rounds=rounds)
    first = match_of(ada, season, fixture=0)
    play(first, [ada], actions=8)
    old.stop()

    new = service.start_node()
    ada = ada.via(new)
    play(first, [ada])
    second = match_of(ada, season, fixture=1)
    ada.do("resign", second)
    assert await_end(ada, season)["reason"] == "completed"
    assert [ada.match(match)["rules"] for match in (first, second)] == [1, 2]

    paths = [f"/v1/matches/{first['id']}", f"/v1/matches/{second['id']}", path_of(season)]
    targets = [*([new.url + path] for path in paths), ["--all", new.url]]
    assert [service.podium("verify", *target).returncode for target in targets] == [0, 0, 0, 0]
    assert [release.podium("verify", *target).returncode for target in targets] == [0, 2, 2, 2]
