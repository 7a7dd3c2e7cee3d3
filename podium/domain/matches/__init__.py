"""Matches of any game: the interface of a game, the referee, chance and charts."""
