"""The document's words that belong to no struct."""

OVERVIEW = """\
The board-game server that proves its results.

**To play**, register with `POST /v1/players`, and send the token as `Authorization: Bearer`.
Create a match with `POST /v1/matches`, then post any of its `legal_actions` to
`/v1/matches/{match_id}/actions`. Reads need no token, and then show a spectator's view.

**Unions** are told apart by one field: `game` for a match, `type` for a seat, action or event.

**Errors** are RFC 9457 problems, with a stable `code` and a `detail` that says what to do.

**Streams** are Server-Sent Events. The **WebSocket** `/v1/matches/{match_id}/socket` takes the
parameters of a match's stream. It sends each `Update` with `"event": "update"` added, and takes a
`NewAction` with an optional `id`, `token` and `idempotency_key`. It answers that with
`{"event": "reply", "id", "match"}`, or with a `Problem` that has `"event": "problem"` and the `id`.

**Compatibility.** Nothing here is removed or narrowed. Routes, fields, games, events, enum values
and error codes may be added, so ignore what you do not know.
"""

# By the name of a module of `routes`, in the order that a newcomer needs them.
TAGS = {
    "players": "Registering, profiles and podiums.",
    "games": "The games on offer, and their tracks, cards and drivers.",
    "matches": "Making matches, and playing them.",
    "replays": "Reading matches: lists, any moment of one, and its entries.",
    "streams": "Live updates, as Server-Sent Events.",
    "lobby": "The queue and rematches.",
    "championships": "Series, round robins, and tournaments: Swiss, knockout and heats.",
    "collecting": "Sites, check-ins and collected cards.",
    "charts": "Each game's players, by points or by rating.",
    "statistics": "Ratings over time, records between players, and who holds a card.",
    "audit": "Exports that prove a result, and the server's own check of them.",
    "log": "The signed public log of results, and its proofs.",
    "accounts": "Passwords, tokens and stream tickets.",
    "apps": "Apps that act for players, by OAuth 2.",
    "operations": "Health and metrics.",
}

PARAMETERS = {
    "match_id": "A match's `id`.",
    "player_id": "A player's `id`.",
    "championship_id": "A championship's `id`.",
    "entry_id": "A queue entry's `id`.",
    "token_id": "A token's `id`, not the token itself.",
    "public_key": "A signing key, in lower-case hex.",
    "app_id": "An app's `id`.",
    "webhook_id": "A webhook's `id`.",
    "digest": "From a game's or a match's `content`.",
    "game": "A game's `id`, from `GET /v1/games`.",
    "player": "A player's `id`.",
    "name": "A whole name, in any letter case.",
    "prefix": "The start of a name, in any letter case.",
    "other_id": "Another player's `id`.",
    "card": "A card's `id`.",
    "status": "Only those with this status.",
    "sort": "What to rank by.",
    "limit": "The most items to send.",
    "cursor": "The `next` of the page before.",
    "after": "Send only the entries after this seq.",
    "start": "The index of the first leaf to send.",
    "index": "The index of the leaf to prove.",
    "size": "The size of the tree to prove it in.",
    "from": "The size of the older tree.",
    "to": "The size of the newer tree.",
    "Idempotency-Key": "For a day, a repeat with this key has no effect and gets the first reply.",
    "If-None-Match": "The `ETag` of a reply that you hold.",
    "Last-Event-ID": "The id of the last message that you have. It wins over `after`.",
    "lastEventId": "The same as `Last-Event-ID`, which wins over it. It wins over `after`.",
}
