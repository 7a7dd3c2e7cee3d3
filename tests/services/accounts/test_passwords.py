import asyncio
import hashlib
import json

import pytest

from podium.services.accounts.passwords import Passwords
from podium.services.refusals import Unavailable
from tests.support.accounts import (
    PASSWORD,
    SCOPES,
    new_key,
    set_password,
    sign_in,
    tables_holding,
    unique,
    with_scopes,
)
from tests.support.clients import ok, refused


def test_a_password_signs_in_on_another_device_with_chosen_scopes(stranger, other_node):
    name = unique("Ada")
    player = ok(stranger.post("/v1/players", json={"name": name, "password": PASSWORD}), 201)
    phone = ok(sign_in(other_node.client(), name.upper(), scopes=["read"], label="phone"), 201)
    assert (phone["id"], phone["name"], phone["scopes"]) == (player["id"], name, ["read"])
    device = other_node.client(phone["token"])
    assert ok(device.get("/v1/me"))["has_password"]
    assert refused(device.delete("/v1/me")) == (403, "insufficient_scope")
    assert ok(sign_in(stranger, name), 201)["scopes"] == SCOPES


def test_an_unknown_name_a_wrong_password_and_no_password_get_one_answer(stranger, ada, bea):
    set_password(ada)
    tries = [
        (unique(), PASSWORD),
        (ada.name, PASSWORD.upper()),
        (bea.name, PASSWORD),
        (bea.name, ""),
    ]
    replies = [sign_in(stranger, *each) for each in tries]
    assert refused(replies[0]) == (401, "wrong_credentials")
    assert len({reply.text for reply in replies}) == 1


def test_changing_a_password_asks_for_the_old_one(stranger, ada):
    assert not ok(ada.get("/v1/me"))["has_password"]
    assert set_password(ada).status_code == 204
    for old in (None, "", "not the old one"):
        assert refused(set_password(ada, "crème brûlée", old_password=old))[1] == "wrong_password"
    assert set_password(ada, "cr\u00e8me caramel", old_password=PASSWORD).status_code == 204
    assert refused(sign_in(stranger, ada.name)) == (401, "wrong_credentials")
    assert ok(sign_in(stranger, ada.name, "cre\u0300me caramel"), 201)["id"] == ada.id


def test_a_narrow_token_cannot_widen_itself_by_setting_the_first_password(stranger, ada):
    assert refused(set_password(with_scopes(ada, "account"))) == (403, "insufficient_scope")
    assert refused(sign_in(stranger, ada.name)) == (401, "wrong_credentials")


@pytest.mark.parametrize("password", ["", "seven 7", "x" * 257, "with a \0 in", "half \ud800 pair"])
def test_a_password_out_of_bounds_is_refused(ada, password):
    change = json.dumps({"password": password})
    assert refused(ada.put("/v1/me/password", content=change)) == (400, "malformed")
    newcomer = json.dumps({"name": unique(), "password": password})
    assert refused(ada.post("/v1/players", content=newcomer)) == (400, "malformed")


def test_a_repeated_sign_in_gets_the_same_token_and_nothing_guessable_is_stored(
    common_service, node, other_node, ada
):
    password, key = unique("secret"), new_key()
    set_password(ada, password)
    first = ok(sign_in(node.client(), ada.name, password, key), 201)
    assert ok(sign_in(other_node.client(), ada.name, password, key), 201) == first
    assert len(ok(node.client(first["token"]).get("/v1/me/tokens"))["items"]) == 2
    assert refused(sign_in(node.client(), ada.name, PASSWORD, key)) == (401, "wrong_credentials")
    assert refused(sign_in(node.client(), ada.name, password, key, scopes=["read"]))[0] == 422

    body = {"label": None, "name": ada.name, "password": password, "scopes": SCOPES}
    request = json.dumps(["/v1/sign-ins", body], separators=(",", ":"))
    fast_hashes = [hashlib.sha256(text.encode()).hexdigest() for text in (password, request)]
    assert not tables_holding(common_service, password, first["token"], *fast_hashes)
    [(stored,)] = common_service.sql("select password_hash from players where id = $1", ada.id)
    assert stored.startswith("$argon2id$")
    assert password not in node.output()


async def test_a_flood_of_passwords_is_refused_past_a_short_queue():
    passwords = Passwords()
    flood = [asyncio.create_task(passwords.hash(PASSWORD)) for _ in range(64)]
    await asyncio.sleep(0)
    with pytest.raises(Unavailable):
        await passwords.hash(PASSWORD)
    for task in flood:
        task.cancel()
    await asyncio.wait(flood)
    assert await passwords.matches(await passwords.hash(PASSWORD), PASSWORD)
    passwords.close()
