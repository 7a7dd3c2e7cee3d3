"""Why a historical driver goes at its speed, as a commentator would say it (H10)."""

from podium.domain.games.cfr.actions import CfrOptions
from podium.domain.games.cfr.events import CfrIntent, CfrPaced
from podium.domain.games.cfr.historical.cards import SPENDING, Cards
from podium.domain.games.cfr.track import Track
from podium.domain.games.cfr.track_document import Symbol
from podium.domain.matches.game import Lineup


def explain_pace(paced: CfrPaced, intent: CfrIntent, lineup: Lineup[CfrOptions], name: str) -> str:
    cards: Cards = lineup.content["drivers"]
    strategy = cards.strategies[intent.strategy]
    phase = strategy.phases[paced.phase - 1]
    sight = _sight(intent, lineup.content["track"])
    company = "With a rival alongside, the" if paced.hurried else "The"
    return (
        f'{name}, in the "{phase.name}" phase of {strategy.name}, {sight}.'
        f" {company} target is {paced.target} mph{shortfall(paced)}."
    )


def shortfall(paced: CfrPaced) -> str:
    if paced.held_by is None:
        return ""
    cause = "a failed test" if paced.held_by == "failed_test" else paced.held_by.replace("_", " ")
    return f", but {cause} makes it {paced.speed}"


def _sight(intent: CfrIntent, track: Track) -> str:
    distance = f"{intent.rows} space{'s' * (intent.rows != 1)}"
    if intent.corner is None:
        return f"is {distance} from the flag with no corner to come"
    where = f"is {distance} from" if intent.rows else "is in"
    return f"{where} {_corner(track, intent.corner)} and means to {_intention(intent.spend)} there"


def _corner(track: Track, corner: str) -> str:
    name = next(each.name for each in track.document.corners if each.id == corner)
    speeds = [space.speed for space in track.spaces.values() if space.corner == corner]
    limit = f"{min(speeds)} to {max(speeds)}" if min(speeds) < max(speeds) else speeds[0]
    return f"{name or f'corner {corner}'} (limit {limit} mph)"


def _intention(symbol: Symbol | None) -> str:
    plan = SPENDING[symbol]
    if plan.red:
        return f"spend {plan.wear} wear and a red chip" if plan.wear else "spend a red chip"
    if plan.chance:
        return f"spend {plan.wear} wear and take a chance" if plan.wear else "take a chance"
    return f"spend {plan.wear} wear" if plan.wear else "spend nothing"
