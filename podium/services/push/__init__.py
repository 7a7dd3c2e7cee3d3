"""What listeners are sent: a match's updates, a player's news, and everyone's results.

A listener is an open connection, over SSE or a WebSocket.
"""
