"""The messages of a player's own stream, and of the stream of results."""

from podium.domain.championships.views import ChampionshipView
from podium.domain.records import Record
from podium.domain.replies.matches import MatchSummary, MatchView
from podium.domain.replies.results import ChartRow


class MatchNotice(Record, frozen=True):
    """A message of a player's own stream: the match as that player sees it now."""

    match: MatchView


class ChampionshipNotice(Record, frozen=True):
    """A message of a player's own stream: the championship as it stands now."""

    championship: ChampionshipView


class ResultNotice(Record, frozen=True):
    """A match that has finished. `hash` is of the entry that ended it.

    If the match counts for its game's chart, `chart` has its players' rows, ranked by points. They
    are the rows as they stand when the message is made, so they may hold later matches too.
    """

    match: MatchSummary
    hash: str
    chart: list[ChartRow]
