"""Championship Formula Racing, in both versions of its rules."""

from dataclasses import replace
from functools import partial

from podium.domain.games.cfr.actions import Action, CfrOptions
from podium.domain.games.cfr.bots.casual import casual_bot
from podium.domain.games.cfr.bots.strong import strong_bot
from podium.domain.games.cfr.choices import explain
from podium.domain.games.cfr.commentary import describe
from podium.domain.games.cfr.effects import CfrEffects
from podium.domain.games.cfr.events import Event
from podium.domain.games.cfr.historical.cards import DRIVERS, FIRST_DRIVERS
from podium.domain.games.cfr.historical.entering import check_lineup
from podium.domain.games.cfr.historical.judgement import historical_bot
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.rules import FormulaRacing
from podium.domain.games.cfr.rules_2 import FormulaRacing2
from podium.domain.games.cfr.ruleset import RULESET
from podium.domain.games.cfr.track import TRACK
from podium.domain.games.cfr.track_document import GRID_SIZE
from podium.domain.games.cfr.view import CfrView
from podium.domain.matches.game import HISTORICAL, Edition, Persona, Schemas, random_bot


def _content_ids(options: CfrOptions) -> dict[str, str]:
    return {"track": options.track, "ruleset": options.ruleset, "drivers": options.drivers}


def _persona(race: Race, seat: int) -> Persona | None:
    driver = race.cars[seat].historical
    return Persona(driver.driver, driver.name) if driver else None


FIRST_EDITION = Edition(
    id="cfr",
    name="Championship Formula Racing",
    summary="Plot your speed and nurse your tyres round real circuits, against historical drivers.",
    rules=1,
    min_seats=1,
    max_seats=GRID_SIZE,
    game=FormulaRacing(),
    schemas=Schemas(
        options=CfrOptions, action=Action, event=Event, view=CfrView, effects=CfrEffects
    ),
    bots={
        "random": random_bot,
        "casual": casual_bot,
        "strong": strong_bot,
        HISTORICAL: partial(historical_bot, sees_the_flag=False),
    },
    describe=describe,
    explain=explain,
    content=(TRACK, RULESET, FIRST_DRIVERS),
    content_ids=_content_ids,
    check_lineup=check_lineup,
    persona=_persona,
)

EDITION = replace(
    FIRST_EDITION,
    rules=2,
    game=FormulaRacing2(),
    bots={**FIRST_EDITION.bots, HISTORICAL: partial(historical_bot, sees_the_flag=True)},
    content=(TRACK, RULESET, DRIVERS),
)
