"""Which addresses the page fetcher may connect to: a search hit can point anywhere."""

import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Special ranges that `is_global` lets through in some versions of Python. The IPv6 ones are
# tunnels (Teredo, 6to4) and documentation; the single address is Azure's platform service.
RESERVED = [
    ip_network(block)
    for block in (
        "192.0.0.0/24",
        "192.88.99.0/24",
        "168.63.129.16/32",
        "2001::/23",
        "2002::/16",
        "3fff::/20",
    )
]
MOST_TRIES = 3


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:
            address = ip_address(address.packed[-4:])
        elif address not in GLOBAL_UNICAST:
            return False
    reserved = address.is_multicast or any(address in block for block in RESERVED)
    return address.is_global and not reserved


def connect_to_public(host: str, port: int, timeout_s: float) -> socket.socket:
    """Connect to the very address that was checked, so that a second look-up cannot change it."""
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    for address in list(filter(is_public, found))[:MOST_TRIES]:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout_s)
    raise ConnectionRefusedError("The host has no public address that answers.")
