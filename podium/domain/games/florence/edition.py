"""Florence Game, as the match machinery sees it."""

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import CARDS
from podium.domain.games.florence.casual import casual_bot
from podium.domain.games.florence.choices import FlorenceEffects, explain
from podium.domain.games.florence.narration import describe
from podium.domain.games.florence.pools import gather_facts
from podium.domain.games.florence.rules import Florence
from podium.domain.games.florence.strong import strong_bot
from podium.domain.matches.game import Edition, Schemas, random_bot

EDITION = Edition(
    id="florence",
    name="Florence Game",
    summary="Line up the people, places and symbols of Florence, with cards collected in the city.",
    rules=1,
    min_seats=2,
    max_seats=2,
    game=Florence(),
    schemas=Schemas(
        options=s.FlorenceOptions,
        action=s.FlorenceAction,
        event=s.FlorenceEvent,
        view=s.FlorenceView,
        facts=s.FlorenceFacts,
        effects=FlorenceEffects,
    ),
    bots={"random": random_bot, "casual": casual_bot, "strong": strong_bot},
    describe=describe,
    explain=explain,
    content=(CARDS,),
    content_ids=lambda options: {CARDS.name: options.set},
    facts=gather_facts,
    pools=lambda facts: facts.pools,
)
