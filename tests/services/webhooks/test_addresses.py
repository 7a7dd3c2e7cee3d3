"""The guard on webhooks' addresses. These are pure functions: nothing is called or looked up."""

import pytest

from podium.domain.refusals import Malformed
from podium.services.settings import Settings, settings_from_environment
from podium.services.webhooks.networks import Networks
from podium.services.webhooks.urls import checked_url

DEFAULT = Networks.parse(Settings().webhook_networks)
PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07::1", "::ffff:93.184.215.14"]
INSIDE = """
    0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 100.100.100.200 169.254.169.254 192.0.0.192
    168.63.129.16 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 fe80::1
    fec0::1 fd00:ec2::254 ff0e::1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1
"""


def test_only_public_addresses_are_allowed_by_default():
    assert list(filter(DEFAULT.allow, [*INSIDE.split(), *PUBLIC])) == PUBLIC


def test_the_setting_lists_all_that_is_allowed():
    def allowed(setting):
        return list(filter(Networks.parse(setting).allow, ["10.1.2.3", "127.0.0.1", PUBLIC[0]]))

    assert allowed("Public, 10.0.0.0/8") == ["10.1.2.3", PUBLIC[0]]
    assert allowed("127.0.0.1") == ["127.0.0.1"]
    assert allowed("none") == []
    with pytest.raises(Malformed, match="PODIUM_WEBHOOK_NETWORKS"):
        settings_from_environment({"PODIUM_WEBHOOK_NETWORKS": "intranet"})


@pytest.mark.parametrize("host", ["LocalHost", "10.0.0.1", "[::1]", "0x7f.1", "2130706433"])
def test_an_address_inside_is_refused_however_it_is_spelled(host):
    with pytest.raises(Malformed) as refusal:
        checked_url(f"http://{host}:8000/", DEFAULT)
    assert refusal.value.code == "address_not_allowed"


def test_what_is_no_web_address_is_refused():
    hosts = ["", "a:b@example.com", "example.com:70000", "example.com:0", "a..b", "a b", "xn--"]
    for url in ["", "example.com", "file:///etc/passwd", *(f"http://{h}/" for h in hosts)]:
        with pytest.raises(Malformed, match="`url`"):
            checked_url(url, DEFAULT)
    assert checked_url(" HTTPS://Example.com/a?b=c#d\n", DEFAULT) == "https://example.com/a?b=c"
