"""Apps that act for players, by OAuth 2."""
