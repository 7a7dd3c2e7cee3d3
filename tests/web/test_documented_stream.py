"""The `EventSource` example of docs/streams.md, in a real browser."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.clients import ME, OPEN
from tests.support.docs import blocks

EXPIRE = (
    "update tickets set expires_at = now() + $2 * interval '1 second'"
    " where token in (select id from tokens where player = $1)"
)


def test_the_example_outlasts_expired_tickets_and_a_502(visit, common_service, ada):
    [example] = blocks("docs/streams.md", "js")
    match = ada.create("pig", [ME, OPEN])
    visitor, streams, tickets = visit(), [], []

    def expire_tickets(seconds):
        # This thread's event loop is Playwright's.
        with ThreadPoolExecutor() as thread:
            thread.submit(common_service.sql, EXPIRE, ada.id, seconds).result()

    def bad_gateway(route):
        route.fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")

    def on_ticket(route):
        tickets.append(route)
        bad_gateway(route) if len(tickets) == 1 else route.continue_()

    def on_stream(route):
        streams.append(route)
        if len(streams) == 2:
            ada.do("stir", match, entropy="during the outage")
            bad_gateway(route)
            return
        if len(streams) == 4:
            ada.do("abort", match)
        # The first ticket expires while its stream is open, and the third before it opens.
        expire_tickets({1: 3, 3: 0}.get(len(streams), 60))
        route.continue_()

    visitor.page.route("**/v1/tickets", on_ticket)
    visitor.page.route("**/v1/matches/*/stream?*", on_stream)
    drawn = visitor.page.evaluate(
        f"""async ([id, token]) => {{
          {example}
          const drawn = [];
          await follow(id, token, (match) => drawn.push([match.seq, match.status]));
          return drawn;
        }}""",
        [match["id"], ada.token],
    )
    assert drawn == [[1, "waiting"], [2, "waiting"], [3, "aborted"]]
    assert len(streams) == 4
    visitor.excuse("502", "401")
