"""How hard each host may be asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any
from urllib.parse import quote


@dataclass(frozen=True)
class HostLimits:
    connections: int = 2
    interval: float = 0.25  # seconds from the start of one request to the start of the next
    max_side: int | None = None  # the longest image side ever asked for


BUILT_IN_HOSTS: dict[str, dict[str, Any]] = {
    # Gallica allows five requests a minute for anything over 1000 pixels, and blocks those who go on.
    "gallica.bnf.fr": {"connections": 1, "interval": 3.0, "max_side": 1000},
    **{name: {"interval": 0.0} for name in ("localhost", "127.0.0.1", "::1")},
}


@dataclass(frozen=True)
class Manners:
    contact: str | None = None
    default: HostLimits = field(default_factory=HostLimits)
    hosts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    allowed_hosts: frozenset[str] = frozenset()
    attempts: int = 5
    backoff: float = 0.5  # seconds before the second attempt; each later wait is twice the last
    request_seconds: float = 120

    @property
    def user_agent(self) -> str:
        contact = f"; {quote(self.contact, safe='@:/+ ')}" if self.contact else ""
        return f"Frontispiece/{version('frontispiece')} (IIIF cover selection for libraries{contact})"

    def limits(self, host: str) -> HostLimits:
        """`host` may carry a port; an entry for the bare name covers every port."""
        name, _, port = host.rpartition(":")
        names = (name, host) if name.strip(":") and port.isdecimal() else (host,)
        limits = self.default
        for table in (BUILT_IN_HOSTS, self.hosts):
            for key in names:
                limits = replace(limits, **table.get(key, {}))
        return limits
