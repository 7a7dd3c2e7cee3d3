import pytest

from podium.domain.refusals import Malformed
from podium.services.apps.redirects import check_redirect_uri, is_registered

REGISTERED = ["https://club.example/back", "http://127.0.0.1:9000/back", "example.club.app:/back"]


@pytest.mark.parametrize(
    "uri",
    [
        "javascript:alert(1)",
        "javascript://club.example/%0aalert(1)",
        "data:text/html,x",
        "http://club.example/back",
        "http://127.0.0.1.club.example/back",
        "http://localhost:1@club.example/",
        "https://podium.example@club.example/",
        "https://club.example\\@podium.example/",
        "https://\u0441lub.example/",
        "https://*.club.example/",
        "https://club.example/#back",
        "https://club.example/back\n",
        "//club.example/",
        "/back",
    ],
)
def test_an_address_that_could_run_code_or_mislead_is_refused(uri):
    with pytest.raises(Malformed):
        check_redirect_uri(uri)


@pytest.mark.parametrize("uri", [*REGISTERED, "http://127.0.0.1:51234/back"])
def test_a_registered_address_matches_and_a_local_one_on_any_port(uri):
    check_redirect_uri(uri)
    assert is_registered(uri, REGISTERED)


@pytest.mark.parametrize(
    "uri",
    [
        "https://club.example/back/../elsewhere",
        "https://club.example/back?next=elsewhere",
        "https://club.example:8443/back",
        "https://club.example.other.example/back",
        "http://127.0.0.1:9000/elsewhere",
        "http://127.0.0.1:9000@club.example/back",
    ],
)
def test_nothing_else_matches(uri):
    assert not is_registered(uri, REGISTERED)
