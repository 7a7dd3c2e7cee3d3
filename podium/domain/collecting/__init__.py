"""Visits to places, and the cards that they grant."""
