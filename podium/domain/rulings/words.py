"""A ruling as a sentence."""

from podium.domain.rulings import rulings as r


def describe(ruling: r.Ruling) -> str:
    match ruling:
        case r.MatchVoided(match=match):
            what = f"Match {match} is void"
        case r.TakenOffCharts(player=player):
            what = f"Player {player} is off the charts"
        case r.PutBackOnCharts(player=player):
            what = f"Player {player} is back on the charts"
        case r.CardsRevoked(player=player, through=through):
            what = f"The cards of player {player} are revoked, up to grant {through}"
        case r.ChartRulesChanged(version=version):
            return f"Later matches count by version {version} of the chart rules."
    return f"{what}: {ruling.reason}."
