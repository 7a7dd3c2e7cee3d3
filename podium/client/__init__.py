"""Public: a client for a Podium server. The modules inside this package are private."""

from podium.client.areas.apps import Authorization
from podium.client.client import Client
from podium.client.errors import BadReply, ClientError, Forged, Refused, Rewound, Unreachable
from podium.domain.championships.views import ChampionshipView
from podium.domain.matches.seats import BotSeat, HistoricalSeat, InviteSeat, MySeat, OpenSeat
from podium.domain.replies.matches import EntryView, MatchSummary, MatchView, Update

__all__ = [
    "Authorization",
    "BadReply",
    "BotSeat",
    "ChampionshipView",
    "Client",
    "ClientError",
    "EntryView",
    "Forged",
    "HistoricalSeat",
    "InviteSeat",
    "MatchSummary",
    "MatchView",
    "MySeat",
    "OpenSeat",
    "Refused",
    "Rewound",
    "Unreachable",
    "Update",
]
