"""Webhooks on the account page. The tests' node calls no address at all."""

from playwright.sync_api import expect

from tests.support.apps import register_app
from tests.support.browser import PHONE
from tests.support.clients import ok


def is_adding(reply):
    return reply.request.method == "POST" and reply.url.endswith("/v1/me/webhooks")


def test_a_webhook_is_added_tested_and_deleted(visit, ada):
    app = register_app(ada)
    visitor = visit("account", ada, **PHONE)
    page = visitor.page
    panel = page.locator("section", has=page.get_by_role("heading", name="Webhooks"))
    for url, status, answer in [
        ("http://localhost/", 400, "does not call localhost"),
        (f"https://receiver.invalid/{'a' * 80}", 201, "shown this once"),
    ]:
        panel.get_by_label("Address to call").fill(url)
        panel.get_by_label("Client id").fill(app)
        panel.get_by_label("Result").uncheck()
        with page.expect_response(is_adding) as added:
            panel.get_by_role("button", name="Add the webhook").click()
        assert added.value.status == status
        expect(panel).to_contain_text(answer)
    visitor.excuse("400")
    [made] = ok(ada.get("/v1/me/webhooks"))["items"]
    assert (made["events"], made["app"]) == (["turn", "challenge", "championship"], app)
    panel.get_by_role("button", name="Test").click()
    expect(panel).to_contain_text("does not call that host")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    panel.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(panel).to_contain_text("You have none.")
