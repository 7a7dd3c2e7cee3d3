import pytest

from podium.services.refusals import Unavailable
from podium.services.runtime.database_url import read_database_url


@pytest.mark.parametrize(
    ("url", "hosts"),
    [
        ("://u:p%40@a:1,[::1]:2/d", ["://u:p%40@a:1/d", "://u:p%40@[::1]:2/d"]),
        ("://u@/d?host=a,b&port=1", ["://u@/d?host=a&port=1", "://u@/d?host=b&port=1"]),
        (":///d?host=a,b&port=1,2", [":///d?host=a&port=1", ":///d?host=b&port=2"]),
        (":///d", [":///d"]),
        ("://a?keepalives=1&sslmode=require", ["://a?sslmode=require"]),
        ("://a/d?options=-c%20search_path%3Dp", ["://a/d?options=-c%20search_path%3Dp"]),
    ],
)
def test_the_driver_gets_one_host_at_a_time_and_only_options_that_it_knows(url, hosts):
    found = read_database_url(f"postgresql{url}").hosts
    assert [host.driver_url.removeprefix("postgresql") for host in found] == hosts


def test_only_a_demand_that_cannot_be_met_is_reported():
    url = read_database_url("postgres://a?channel_binding=require&gssencmode=disable")
    assert url.not_honoured == ["channel_binding"]
    assert "channel_binding=require" in url.hosts[0].libpq_url


@pytest.mark.parametrize("query", ["connect_timeout=soon", "host=a,b,c&port=1,2", "sslmode"])
def test_a_bad_option_is_refused(query):
    with pytest.raises(Unavailable, match="not usable"):
        read_database_url(f"postgresql:///d?{query}")
