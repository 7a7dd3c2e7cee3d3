"""Consent to an app, and the account page in several tabs and on several devices."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from authlib.integrations.httpx_client import OAuth2Client
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata
from playwright.sync_api import expect

from tests.support.accounts import PASSWORD, set_password, sign_in, unique
from tests.support.apps import BACK, acting_for, asking, query_of, register_app
from tests.support.browser import PHONE
from tests.support.clients import ok
from tests.support.waiting import eventually


class AppPage(BaseHTTPRequestHandler):
    """The app's own site. Its page `/?ADDRESS` puts that address in a frame."""

    def do_GET(self):
        frame = f'<iframe src="{self.path[2:]}"></iframe>' if self.path.startswith("/?") else ""
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"<h1>The club</h1>{frame}".encode())


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), AppPage) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_stock_client_is_allowed_by_a_visitor_who_was_signed_out(visit, node, site, ada, bea):
    set_password(ada)
    metadata = ok(ada.get("/.well-known/oauth-authorization-server"))
    AuthorizationServerMetadata(metadata).validate()
    app, verifier = register_app(bea, "<b>Chess Club"), "v" * 50
    stock = OAuth2Client(
        app,
        redirect_uri=f"{site}/back",
        scope="notify read",
        code_challenge_method="S256",
        trust_env=False,
    )
    url, state = stock.create_authorization_url(
        metadata["authorization_endpoint"], "a b&c=#d", code_verifier=verifier, utm_source="mail"
    )
    visitor = visit(f"authorize?{urlencode(asking(app, redirect_uri=f'{site}/x'))}", **PHONE)
    page = visitor.page
    visitor.sees("h1", "does not work")
    visitor.open(f"authorize?{url.partition('?')[2]}").press("Deny")
    page.wait_for_url(f"{site}/back?*")
    assert query_of(page.url) == {"error": "access_denied", "state": state, "iss": node.url}
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.goto(f"{site}/?{url}")

    page.goto(url)
    for told in ("<b>Chess Club", site.removeprefix("http://"), bea.name, "birth date", "turns"):
        visitor.sees(".panel", told)
    visitor.check_page()
    page.get_by_label("Name").first.fill(ada.name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    visitor.sees(".panel", f"signed in as {ada.name}")
    allow = page.get_by_role("button", name="Allow")
    expect(allow).to_be_enabled()
    assert allow.evaluate("(button) => (dispatchEvent(new Event('focus')), button.disabled)")
    allow.click()
    page.wait_for_url(f"{site}/back?*")
    token = stock.fetch_token(
        metadata["token_endpoint"],
        authorization_response=page.url,
        state=state,
        code_verifier=verifier,
    )
    assert ok(stock.get(f"{node.url}/v1/me"))["id"] == token["player"] == ada.id
    ok(stock.revoke_token(metadata["revocation_endpoint"], token["access_token"]))
    assert stock.get(f"{node.url}/v1/me").status_code == 401
    visitor.excuse("frame-ancestors", "400")


def test_a_page_never_acts_for_the_player_of_another_tab(visit, node, ada, bea):
    visitor = visit("account", ada)
    visitor.press("Erase my account")
    visitor.sees("dialog", ada.name)
    change = "(session) => localStorage.setItem('podium.session', session)"

    def session_of(player):
        return json.dumps({"id": player.id, "name": player.name, "token": player.token})

    # A tab hears nothing of its own write, so this one is like a tab that missed the news.
    visitor.page.evaluate(change, session_of(bea))
    visitor.press("Erase")
    expect(visitor.page.get_by_label("Name")).to_have_value(bea.name)
    assert [ok(player.get("/v1/me"))["id"] for player in (ada, bea)] == [ada.id, bea.id]

    other_tab = visitor.context.new_page()
    other_tab.goto(f"{node.url}/healthz")
    other_tab.evaluate(change, session_of(ada))
    expect(visitor.page.get_by_label("Name")).to_have_value(ada.name)


def test_devices_and_apps_are_listed_and_signed_out_even_offline(visit, node, ada, bea):
    set_password(ada)
    tablet = node.client(ok(sign_in(bea, ada.name, label="Old tablet"), 201)["token"])
    club = acting_for(ada, register_app(bea), scope="read")
    ok(club.get("/v1/me"))
    visitor = visit("account", ada, **PHONE)
    page = visitor.page
    visitor.sees(".panel:has-text('Apps that you allowed') .item", "Last used just now")
    visitor.press("Sign out Chess Club")
    visitor.sees(".empty", "No app")
    assert club.get("/v1/me").status_code == 401

    page.get_by_label("Label").fill("My script")
    visitor.press("Make a token")
    script = node.client(page.get_by_label("Your new token").input_value())
    visitor.sees(".item", "only notify")
    page.get_by_label("What players see").fill(name := unique("club"))
    page.get_by_label("Redirect addresses").fill(BACK)
    visitor.press("Register the app")
    visitor.sees(".item", name)
    visitor.check_page()

    assert [each.get("/v1/me").status_code for each in (tablet, script)] == [200, 403]
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another long phrase")
    page.get_by_label("Also sign out").check()
    visitor.press("Change password")
    expect(page.get_by_text("Old tablet")).to_have_count(0)
    assert [each.get("/v1/me").status_code for each in (tablet, script)] == [401, 401]

    visitor.context.set_offline(True)
    page.locator(".me").click()
    visitor.press("Your account")
    visitor.sees(".lead", "cannot be reached")
    visitor.press("Sign out")
    page.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    visitor.sees("h1", "Welcome")
    ok(ada.get("/v1/me"))
    visitor.context.set_offline(False)
    eventually(lambda: ada.get("/v1/me").status_code == 401)
    eventually(lambda: ada.token not in page.evaluate("JSON.stringify(localStorage)"))
    visitor.excuse("ERR_INTERNET_DISCONNECTED")
