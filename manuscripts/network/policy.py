"""How hard each host may be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any
from urllib.parse import quote


@dataclass(frozen=True)
class HostLimits:
    connections: int
    interval: float  # seconds from the start of one request to the start of the next
    max_side: int | None = None  # the longest image side ever asked for


# Gallica allows five requests a minute for anything over 1000 pixels, and blocks those who go on.
STRICT_HOSTS = {"gallica.bnf.fr": HostLimits(connections=1, interval=3.0, max_side=1000)}
LOOPBACK_HOSTS = {"localhost", "127.0.0.1", "::1"}
USUAL_INTERVAL = 0.25


@dataclass(frozen=True)
class RequestPolicy:
    contact: str | None = None
    connections: int = 2
    interval: float | None = None
    hosts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    allowed_hosts: frozenset[str] = frozenset()
    attempts: int = 5
    backoff: float = 0.5  # seconds before the second attempt; each later wait is twice the last
    request_seconds: float = 120
    has_allow_host_option: bool = False  # whether the running command has, for the advice that an error gives

    @property
    def user_agent(self) -> str:
        contact = f"; {quote(self.contact, safe='@:/+ ')}" if self.contact else ""
        return f"Frontispiece/{version('frontispiece')} (IIIF cover selection for libraries{contact})"

    def limits(self, host: str) -> HostLimits:
        """`host` may carry a port; an entry for the bare name covers every port."""
        name, _, port = host.rpartition(":")
        names = (name, host) if name.strip(":") and port.isdecimal() else (host,)
        usual = 0.0 if LOOPBACK_HOSTS.intersection(names) else USUAL_INTERVAL
        limits = HostLimits(self.connections, usual if self.interval is None else self.interval)
        if strict := STRICT_HOSTS.get(names[0]):
            limits = replace(strict, interval=max(strict.interval, limits.interval))
        for key in names:
            limits = replace(limits, **self.hosts.get(key, {}))
        return limits
