"""Plays a bot on a server, giving it the same `Turn` as a `Table` would."""

import logging
import secrets
from collections.abc import Callable, Iterator
from typing import Any

from cachetools import LRUCache

from podium.client.areas.games import Games
from podium.client.areas.matches import Matches, is_over
from podium.client.areas.streams import Streams
from podium.client.errors import BadReply, ClientError, Forged, Refused
from podium.client.session import MatchRef, Session
from podium.domain.matches.chance import SEED_BYTES, SeededChance
from podium.domain.matches.commands import MatchCreated, MatchStarted
from podium.domain.matches.game import Bot, Edition, Setup, Turn
from podium.domain.matches.match import setup_with, unopened
from podium.domain.replies.matches import MatchView

log = logging.getLogger("podium.client")

# After one of these the match has moved on, and its stream will say how.
_OVERTAKEN = ("stale_decision", "not_your_turn", "match_over")
_SETUPS_KEPT = 128
_Question = tuple[str | None, int]


class Playing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._matches = Matches(session)
        self._setups: LRUCache[str, Setup[Any, Any]] = LRUCache(_SETUPS_KEPT)

    def turn(self, match: MatchView) -> Turn[Any, Any, Any, Any]:
        if match.you is None or match.state is None:
            raise ClientError(f"You are not playing in the match {match.id}.")
        if (setup := self._setups.get(match.id)) is None:
            setup = self._setups[match.id] = self._setup(match)
        luck = SeededChance(secrets.token_bytes(SEED_BYTES))
        return Turn(setup, match.you, match.state, lambda: match.legal_actions, luck)

    def play(self, match: MatchRef, bot: Bot) -> MatchView:
        answered = None
        for update in self._matches.follow(match):
            view = update.match
            if view.you is None:
                raise ClientError(f"You have no seat in the match {view.id}: join it first.")
            # The simultaneous choices of others bring the same decision again.
            if view.decision and self._question(view) != answered:
                answered = self._question(view)
                self._move(view, bot)
            if is_over(view):
                return self._verified(view)
        raise BadReply("The match's stream ended before the match did.")

    def play_all(self, bot: Bot, accept: Callable[[MatchView], bool]) -> Iterator[MatchView]:
        answered: dict[str, _Question | None] = {}
        for news, match in Streams(self._session).mine():
            if is_over(match):
                # A stream that resumes can tell of one ending twice.
                if answered.pop(match.id, False) is not False and match.result:
                    yield self._verified(match)
                self._session.receipts.forget(match.id)
            elif news == "challenge" or match.you is not None:
                try:
                    self._attend(news, match, bot, accept, answered)
                except Refused as refusal:
                    log.warning("Match %s: %a", match.id, str(refusal))
                except ClientError:
                    raise
                except Exception:
                    # Or anyone could stop a bot with a match that it was not written for.
                    log.exception("Match %s: the bot failed, and leaves the turn open.", match.id)

    def _attend(
        self,
        news: str,
        match: MatchView,
        bot: Bot,
        accept: Callable[[MatchView], bool],
        answered: dict[str, _Question | None],
    ) -> None:
        known = self._session.registry.find(match.game, match.rules) is not None
        if news == "challenge" and not (known and accept(match)):
            self._matches.decline(match)
        elif news == "challenge":
            answered.setdefault(self._matches.join(match).id, None)
        elif known:
            last = answered.setdefault(match.id, None)
            if match.decision and self._question(match) != last:
                self._move(match, bot)
                answered[match.id] = self._question(match)

    def _question(self, match: MatchView) -> _Question:
        """A failover may have lost the answer to a decision, which is then asked anew."""
        return match.decision, self._session.http.failovers

    def _move(self, match: MatchView, bot: Bot) -> None:
        action = bot(self.turn(match))
        try:
            self._matches.act(match, action)
        except Refused as refusal:
            if refusal.code not in _OVERTAKEN:
                raise

    def _verified(self, match: MatchView) -> MatchView:
        report = self._matches.verify(match)
        if not report.ok:
            raise Forged(report)
        return match

    def _setup(self, match: MatchView) -> Setup[Any, Any]:
        edition = self._edition(match)
        games = Games(self._session)
        content = {
            kind.name: kind.load(games.content(match.content[kind.name]))
            for kind in edition.content
            if kind.name in match.content
        }
        created = None
        for entry in self._matches.events(match):
            for event in entry.events:
                if isinstance(event, MatchCreated):
                    created = event
                elif isinstance(event, MatchStarted) and created:
                    opening = unopened(match.id, edition, created, content, seed=b"")
                    return setup_with(opening, event.facts)
        raise BadReply(f"The entries of the match {match.id} do not start it.")

    def _edition(self, match: MatchView) -> Edition:
        edition = self._session.registry.find(match.game, match.rules)
        if edition is None:
            raise ClientError(self._session.registry.how_to_get(match.game, match.rules))
        return edition
