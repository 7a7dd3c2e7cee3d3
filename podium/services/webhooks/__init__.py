"""Webhooks: what players are told of, and how it reaches them."""
