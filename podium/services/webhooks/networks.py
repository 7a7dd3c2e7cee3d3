"""Which addresses a webhook may call. Strangers choose the URLs, and the node is inside a network.

Nothing here touches the network.
"""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from podium.domain.refusals import Malformed

# Python counts these as global, in some of its versions or in all.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            "168.63.129.16/32",  # Azure's hosts answer their own machines here.
            "192.0.0.0/24",
            "192.88.99.0/24",
            "224.0.0.0/4",
            "2001::/23",
            "2002::/16",  # 6to4 can hold any IPv4 address.
            "3fff::/20",
        ),
    )
)
_GLOBAL_UNICAST = IPv6Network("2000::/3")


@dataclass(frozen=True)
class Networks:
    public: bool
    listed: tuple[IPv4Network | IPv6Network, ...]

    @classmethod
    def parse(cls, setting: str) -> "Networks":
        words = {word.strip().lower() for word in setting.split(",")} - {"", "none"}
        try:
            return cls("public" in words, tuple(map(ip_network, words - {"public"})))
        except ValueError as error:
            raise Malformed(
                f"PODIUM_WEBHOOK_NETWORKS={setting!r} is not usable: {error}. Write none, or"
                " public and networks such as 10.0.0.0/8, with commas between."
            ) from error

    @property
    def none(self) -> bool:
        return not (self.public or self.listed)

    def allow(self, text: str) -> bool:
        address = ip_address(text)
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        if any(address in network for network in self.listed):
            return True
        routed = isinstance(address, IPv4Address) or address in _GLOBAL_UNICAST
        special = any(address in network for network in _NOT_PUBLIC)
        return self.public and address.is_global and routed and not special
