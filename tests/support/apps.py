"""An app's side of OAuth, by hand."""

from urllib.parse import parse_qsl, urlsplit

from tests.support.clients import Client, ok

BACK = "http://127.0.0.1/back"
# This pair is the example of RFC 7636, appendix B.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"


def register_app(owner, name="Chess Club"):
    return ok(owner.post("/v1/me/apps", json={"name": name, "redirect_uris": [BACK]}), 201)["id"]


def asking(app, **changes):
    request = {"response_type": "code", "client_id": app, "redirect_uri": BACK}
    return {**request, "code_challenge": CHALLENGE, "code_challenge_method": "S256", **changes}


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def code_for(player, app, **changes):
    given = ok(player.post("/v1/consent", json=asking(app, **changes)), 201)
    return query_of(given["redirect_to"])["code"]


def exchange(client, app, code, **changes):
    form = {"grant_type": "authorization_code", "client_id": app, "code": code}
    form |= {"redirect_uri": BACK, "code_verifier": VERIFIER, **changes}
    return client.post("/oauth/token", data=form)


def acting_for(player, app, **changes):
    """The app, holding a token of the player's."""
    token = ok(exchange(player, app, code_for(player, app, **changes)))["access_token"]
    return Client(player.base_url, token, player.id, player.name)
