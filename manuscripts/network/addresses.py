"""Hosts, and which of their addresses a stranger's URL may reach."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import quote, urlsplit

from urllib3.util import parse_url

from manuscripts.domain.errors import Cause, ReadError

NAT64 = ipaddress.ip_network("64:ff9b::/96")
LONGEST_HOSTNAME = 254


class PrivateAddress(ReadError):
    def __init__(self, hostname: str, has_option: bool = False) -> None:
        then = f"or give --allow-host {hostname}" if has_option else "then restart the site and any workers"
        super().__init__(
            Cause.FORBIDDEN_ADDRESS,
            f"{hostname} has a private or loopback address; if it is your own server, "
            f"add it to allow_hosts in the library's settings.toml, {then}",
        )


def hostname_of(url: str) -> str:
    """As the connection will read it, so that no second parser can be shown another host."""
    try:
        parts = parse_url(url)
    except ValueError as error:
        raise ReadError(Cause.FORBIDDEN_ADDRESS, f"not a valid URL: {url}") from error
    if parts.scheme not in ("http", "https") or not parts.host:
        raise ReadError(Cause.FORBIDDEN_ADDRESS, f"only http and https URLs are fetched, not {url[:200]}")
    if len(parts.host) > LONGEST_HOSTNAME:
        raise ReadError(Cause.FORBIDDEN_ADDRESS, f"not a valid URL, as its host's name is too long: {url[:200]}")
    return parts.host.strip("[]")


def host_of(url: str) -> str:
    """The unit of politeness: the host's name, with its port unless that is a usual one."""
    hostname, port = hostname_of(url), parse_url(url).port
    return hostname if port in (None, 80, 443) else f"{hostname}:{port}"


def request_target(url: str) -> str:
    """Path and query as published: only characters that no URL may hold are escaped."""
    parts = urlsplit(url)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return quote(target, safe="%/:?@!$&'()*+,;=[]~")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def public_addresses(hostname: str) -> list[str]:
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(hostname, None, type=socket.SOCK_STREAM)]
    if public := [address for address in addresses if is_public(address)]:
        return public
    raise PrivateAddress(hostname)


def hostnames(names: Iterable[str]) -> frozenset[str]:
    """People give a host bare, with a port, or as a URL."""
    bracketed = (f"[{name}]" if name.count(":") > 1 and not {"[", "/"} & set(name) else name for name in names)
    return frozenset(hostname_of(name if "://" in name else f"http://{name}") for name in bracketed)
