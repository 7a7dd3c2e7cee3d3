"""News for listeners: a player's challenges and turns, and everyone's results."""

from podium.services.push.inboxes import Inboxes
from podium.services.push.results import Results


class News:
    def __init__(self, inboxes: Inboxes, results: Results) -> None:
        self.inboxes = inboxes
        self.results = results
