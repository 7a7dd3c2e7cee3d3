"""The web client signs every command, and answers fair deals."""

from tests.support.clients import ok
from tests.support.signing import register_key

_TRY_TO_EXPORT = """async (player) => {
  const { secret } = await (await import("/web/core/signing.js")).storedKey(player);
  return crypto.subtle.exportKey("pkcs8", secret).then(() => "exported", (error) => error.name);
}"""
_SPOIL_RECEIPT = """(id) => {
  const receipts = JSON.parse(localStorage["podium.receipts"]);
  receipts[id].hash = "0".repeat(64);
  localStorage["podium.receipts"] = JSON.stringify(receipts);
}"""


def assert_fair_and_signed(client, match):
    report = ok(client.get(f"/v1/matches/{match['id']}/audit"))["match"]
    assert (report["fair_deal"], report["draws_before_entropy"]) == (True, 0)
    assert all(seat["signed"] == seat["commands"] > 0 for seat in report["signed"])
    return sum(seat["signed"] for seat in report["signed"])


def test_two_players_from_the_queue_get_a_fair_deal_and_sign_everything(visit, ada, bea):
    visitors = {player: visit("queue/florence", player) for player in (ada, bea)}
    first, second = visitors.values()
    for visitor in (first, second):
        visitor.press("Join the queue")
    match = first.match()
    for _ in range(2):
        view = ada.await_match(match, lambda now: now["to_act"])
        mover = first if view["legal_actions"] else second
        mover.page.locator(".turn.yours:not([aria-busy]) button").first.click()
        ada.await_match(match, lambda now, seen=view["seq"]: now["seq"] > seen)
    second.resign()
    assert assert_fair_and_signed(ada, match) == 5

    for visitor in (first, second):
        visitor.press("Rematch")
        visitor.page.wait_for_url(lambda url: match["id"] not in url)
    first.resign()
    assert assert_fair_and_signed(ada, first.match()) == 4

    first.open(f"audit/{match['id']}")
    for name in ("Signatures", "Receipt"):
        first.sees("li.pass", name)
    first.page.evaluate(_SPOIL_RECEIPT, match["id"])
    first.redraw()
    first.sees("li.fail", "Receipt")

    assert first.page.evaluate(_TRY_TO_EXPORT, ada.id) == "InvalidAccessError"
    planted = register_key(ada, label="Planted")
    first.open("account")
    first.sees("li", "This device made it")
    row = first.page.locator("li", has_text="Not this device's key")
    assert planted.hex in row.text_content()
    first.check_page()
