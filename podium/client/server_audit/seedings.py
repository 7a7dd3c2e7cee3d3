"""Works out again the ratings by which a tournament was seeded."""

from podium.client.server_audit.chart_book import counting
from podium.client.server_audit.history import History
from podium.domain.audit.findings import Fault
from podium.domain.championships.commands import Ratings
from podium.domain.championships.state import Championship
from podium.domain.matches.chart import NEWCOMER, Finish, Tally, tallies_after
from podium.domain.rulings.rulings import MatchVoided


def check_ratings(history: History, championship: Championship, ratings: Ratings) -> None:
    if ratings.rulings > len(history.rulings):
        raise Fault("matches", None, "Its seeding rests on a ruling that the log lacks.")
    tallies = _chart_behind(history, championship.terms.game, ratings)
    for player, figure in zip(championship.players, ratings.figures, strict=True):
        if player and figure != (due := tallies.get(player, NEWCOMER).rating):
            reason = f"It seeds {player} by a rating of {figure}, and the matches give {due}."
            raise Fault("matches", None, reason)


def _chart_behind(history: History, game: str, ratings: Ratings) -> dict[str, Tally]:
    """A match that was voided since then still counts here."""
    tallies: dict[str, Tally] = {}
    if ratings.after is None:
        return tallies
    rulings = (each.ruling for each in history.rulings[: ratings.rulings])
    voided = {ruling.match for ruling in rulings if isinstance(ruling, MatchVoided)}
    for match_id, match, rules in counting(history, voided):
        if match.game == game:
            finish = Finish(game, True, match.players, match.result.podium, rules, match.conduct)
            tallies |= tallies_after(tallies, finish)
            if match_id == ratings.after:
                return tallies
    raise Fault("matches", None, f"Its seeding rests on {ratings.after}, which is on no chart.")
