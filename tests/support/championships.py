"""Championships over the API, and in memory."""

import itertools

from podium.domain.championships import commands as c
from podium.domain.championships import referee
from podium.domain.championships.standings import standings
from podium.domain.ledger.entry import ENGINE, Stamp
from podium.domain.matches import commands as match_commands
from podium.domain.matches.game import Placing
from tests.support.clients import ok, play
from tests.support.waiting import eventually

CREATOR = "ada"


def enter(player, game, entrants, **fields):
    body = {"game": game, "entrants": entrants, **fields}
    return ok(player.post("/v1/championships", json=body), 201)


def path_of(cup, verb=""):
    return f"/v1/championships/{cup['id']}/{verb}".rstrip("/")


def ask(player, verb, cup, key=None):
    return player.post(path_of(cup, verb), headers={"Idempotency-Key": key} if key else {})


def read(player, cup):
    return ok(player.get(path_of(cup)))


def await_cup(player, cup, holds):
    return eventually(lambda: holds(now := read(player, cup)) and now, 180)


def await_end(player, cup):
    return await_cup(player, cup, lambda now: now["reason"])


def match_of(player, cup, fixture):
    """The match of a fixture, once it has begun."""
    now = await_cup(player, cup, lambda now: any(f["match"] for f in now["fixtures"][fixture:][:1]))
    return {"id": now["fixtures"][fixture]["match"]}


def play_out(cup, players):
    for fixture in range(cup["fixtures_total"]):
        play(match_of(players[0], cup, fixture), players, seed=fixture)
    return await_end(players[0], cup)


def terms_for(entrants, form="series", rounds=3, points=(10, 6, 3, 1), **changes):
    fields = {
        "game": "any",
        "format": form,
        "entrants": tuple(entrants),
        "drivers": {},
        "rounds": (c.Round({}),) * rounds,
        "points": points,
        "min_seats": 2,
        "rated": False,
        "clock": match_commands.Clock(60),
    }
    return c.Terms(**fields | changes)


class Paper:
    """A championship in memory, whose results a test makes up."""

    def __init__(self, terms, name="cup"):
        self._numbers = itertools.count()
        self.steps = [referee.open_championship(name, CREATOR, c.Create(terms), self._stamp())]

    @property
    def now(self):
        return self.steps[-1].championship

    def submit(self, actor, command):
        self.steps.append(referee.execute(self.now, actor, command, self._stamp()))
        return list(self.steps[-1].entry.events)

    def begin(self, fixture):
        return self.submit(ENGINE, c.Begin(fixture, f"match-{fixture}"))

    def score(self, fixture, places, absent=()):
        """`places` and `absent` are by entrant."""
        seated = self.now.meetings[fixture].entrants
        podium = tuple(Placing(seat, places[n], 0) for seat, n in enumerate(seated))
        result = match_commands.Result("completed", podium)
        cited = c.Citation(
            f"match-{fixture}", 9, "ab" * 32, result, tuple(map(seated.index, absent))
        )
        return self.submit(ENGINE, c.Score(fixture, cited))

    def play(self, places, absent=()):
        fixture = self.now.ready()[0]
        self.begin(fixture)
        return self.score(fixture, places, absent)

    def table(self):
        return [(row.rank, row.entrant, row.points) for row in standings(self.now)]

    def _stamp(self):
        return Stamp("2026-01-01T00:00:00.000Z", f"{next(self._numbers):032x}")
