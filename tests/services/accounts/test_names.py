from functools import partial

import pytest

from podium.services.accounts.names import as_typed, check_name, is_reserved, likenesses
from tests.support.accounts import PASSWORD, sign_in, unique
from tests.support.bursts import at_once
from tests.support.clients import ok, refused

TAKEN = (409, "name_taken")
TYPED_ALIKE = [
    ("Racer", "Racer\ufe0f"),
    ("Racer", "Ra\u034fcer\U000e0080"),
    ("Elf's kart", "elf\u2019s kart"),
    ("O\u02bbktam", "O'ktam"),
    ("Anne-Marie", "Anne\u2013Marie"),
    ("\u0130nek", "inek"),
    ("I\u015f\u0131k", "\u0131\u015f\u0131k"),
    ("Νίκος", "ΝΊΚΟΣ"),
    ("Ian", "ian"),
]
LOOK_ALIKE = [
    ("Racer", "R\u0430cer"),
    ("Racer", "Ra\u03f2er"),
    ("bob", "\u0412\u041e\u0412"),
    ("Bob", "B0b"),
    ("Ian", "lan"),
    ("Tom", "Torn"),
    ("\u0639\u0644\u064a", "\u0639\u0644\u06cc"),
    ("\u30ab\u30fc", "\u529b\u4e00"),
]
REAL = [
    *("Zoë", "Zoe", "Mario", "Marlo", "Ali", "All", "Nguyễn", "Nguyên", "Gal·la", "Анна", "Инна"),
    *(
        "محمد",
        "عل\u0640ي",
        "علی\u200cرض\u0627",
        "שרה",
        "राम",
        "रमा",
        "ශ්\u200dරී",
        "สมชาย",
        "བསྟན་འཛིན",
    ),
    *("李明", "李朋", "さくら", "민준", "ㅋㅋ", "ᠮᠣᠩ\u180bᠭ", "ሰላም", "ᏣᎳᎩ", "\U0001e4d0\U0001e4d1"),
    *("❤\ufe0f", "👨\u200d👩\u200d👧", "\U0001fa77", "Badminton", "Podium Chaser", "Team", "42"),
]


def register(client, name):
    return client.post("/v1/players", json={"name": name, "password": PASSWORD})


@pytest.mark.parametrize(("name", "twin"), TYPED_ALIKE + LOOK_ALIKE)
def test_twins_share_a_likeness_but_only_keyboards_are_forgiven(name, twin):
    assert set(likenesses(name)) & set(likenesses(twin))
    assert (as_typed(name) == as_typed(twin)) == ((name, twin) in TYPED_ALIKE)


def test_real_names_are_allowed_and_told_apart():
    for name in REAL:
        check_name(name)
    assert not list(filter(is_reserved, REAL))
    found = [each for name in REAL for each in likenesses(name)]
    assert len(found) == len(set(found))


def test_names_of_office_are_reserved():
    names = ["admin", "ADMIN", "\u0430dmin", "admin1", "a.d.m.i.n", "Ada (m0derator)", "System"]
    names += ["Podium Moderator", "PodiumSupport", "The Podium Team"]
    assert [name for name in names if not is_reserved(name)] == []


def test_a_twin_is_refused_and_another_keyboard_signs_in(stranger, bea):
    name = unique("\u0130nek's kart")
    owner = ok(register(stranger, name), 201)
    forged = name.replace("a", "\u0430")
    for twin in (name + "\ufe0f", forged, "Podium Moderator"):
        assert refused(register(stranger, twin)) == TAKEN
        assert refused(bea.patch("/v1/me", json={"name": twin})) == TAKEN
    typed = name.replace("\u0130", "i").replace("'", "\u2019")
    assert ok(sign_in(stranger, typed), 201)["id"] == owner["id"]
    assert ok(stranger.get("/v1/players", params={"name": forged}))["items"] == []


def test_of_twins_that_register_at_once_one_wins(node):
    name = unique("Racer")
    twins = [name, name + "\ufe0f", name.replace("a", "\u0430"), name.replace("e", "\u0435")]
    calls = [partial(node.client().post, "/v1/players", json={"name": twin}) for twin in twins]
    assert sorted(reply.status_code for reply in at_once(calls)) == [201, 409, 409, 409]


def test_released_accounts_keep_their_names_and_sign_in(release, service):
    names = ["Racer", "R\u0430cer", "Racer\ufe0f", "admin", "Elf's kart", "\u0130nek", "inek"]
    old = release.start_node(service)
    ids = [ok(register(old.client(), name), 201)["id"] for name in names]
    old.stop()
    node = service.start_node()
    for name, player in zip(names, ids, strict=True):
        signed_in = ok(sign_in(node.client(), name), 201)
        assert (signed_in["id"], signed_in["name"]) == (player, name)
        assert ok(node.client(signed_in["token"]).patch("/v1/me", json={"name": name}))
    assert ok(sign_in(node.client(), "Elf\u2019s kart"), 201)["id"] == ids[4]
    assert refused(register(node.client(), "Rac\u0435r")) == TAKEN
