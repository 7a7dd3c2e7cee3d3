"""Entries, their hash chain and their content: what every kind of stream shares."""
