"""The audit of a whole server through its public API, for `podium verify --all`."""
