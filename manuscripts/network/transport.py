"""One HTTP exchange: to a vetted address, within a size and a total time. No redirects or retries."""

import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, ProxyManager
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.network.addresses import hostname_of, public_addresses, request_target

CONNECT_SECONDS = 15
SILENCE_SECONDS = 60
ERROR_PAGE_BYTES = 200_000


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass
class Exchange:
    """What the connection, deep inside urllib3, shares with the request in progress on its thread."""

    target: str
    trusted: bool
    keeps_cookies: bool
    sock: socket.socket | None = None
    overdue: bool = False

    def cut_off(self) -> None:
        self.overdue = True
        if self.sock:
            with suppress(OSError):
                socket.socket.shutdown(self.sock, socket.SHUT_RDWR)


_exchange: ContextVar[Exchange] = ContextVar("exchange")


class ExactConnection(HTTPConnection):
    """Sends the address as it was published, and lets the watchdog reach its socket."""

    def putrequest(self, method: str, url: str, *args: Any, **options: Any) -> None:
        # requests and urllib3 both respell escapes, and some image servers tell %2f from %2F.
        origin = "" if url.startswith("/") else "/".join(url.split("/")[:3])  # A proxy is given the whole URL.
        super().putrequest(method, origin + _exchange.get().target, *args, **options)

    def getresponse(self) -> Any:
        self._watch()
        return super().getresponse()

    def _tunnel(self) -> None:
        self._watch()
        super()._tunnel()

    def _watch(self) -> None:
        exchange = _exchange.get()
        exchange.sock = getattr(self.sock, "socket", self.sock)  # TLS within TLS wraps it
        if exchange.overdue:
            exchange.cut_off()


class VettedConnection(ExactConnection):
    def _new_conn(self) -> socket.socket:
        if _exchange.get().trusted or self.proxy:  # The operator named the proxy.
            return super()._new_conn()
        # Connecting to the very address that was vetted leaves a second DNS answer nothing to change.
        *others, last = public_addresses(self.host)
        for address in others:
            with suppress(OSError):
                return socket.create_connection((address, self.port), CONNECT_SECONDS)
        return socket.create_connection((last, self.port), CONNECT_SECONDS)


class VettedTlsConnection(VettedConnection, HTTPSConnection):
    pass


class VettedPool(HTTPConnectionPool):
    ConnectionCls = VettedConnection


class VettedTlsPool(HTTPSConnectionPool):
    ConnectionCls = VettedTlsConnection


POOLS = {"http": VettedPool, "https": VettedTlsPool}


class VettedAdapter(HTTPAdapter):
    def __init__(self) -> None:
        super().__init__(pool_connections=64, pool_maxsize=16)
        self.poolmanager.pool_classes_by_scheme = POOLS

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if isinstance(manager, ProxyManager):  # SOCKS has connections of its own.
            manager.pool_classes_by_scheme = POOLS
        return manager


class Transport:
    def __init__(self, user_agent: str, seconds: float) -> None:
        self.user_agent, self.seconds = user_agent, seconds
        self.environment = requests.Session()
        self.cookies = RequestsCookieJar()  # Some open servers send a visitor round until they take one.
        # Apart, so that a connection opened for a trusted URL is never lent to an untrusted one.
        self.adapters = {trusted: VettedAdapter() for trusted in (True, False)}

    def close(self) -> None:
        for adapter in self.adapters.values():
            adapter.close()

    def get(self, url: str, headers: Mapping[str, str], most_bytes: int, trusted: bool, keeps_cookies: bool) -> Reply:
        exchange = Exchange("/", trusted, keeps_cookies)
        _exchange.set(exchange)
        watchdog = threading.Timer(self.seconds, exchange.cut_off)
        watchdog.daemon = True
        watchdog.start()
        try:
            exchange.target = request_target(url)
            reply = self._exchange(url, headers, most_bytes, exchange)
            if exchange.overdue:
                raise TimeoutError
            return reply
        except requests.exceptions.SSLError as error:
            cause = Cause.CERTIFICATE if "CERTIFICATE" in str(error) else Cause.NETWORK
            raise ReadError(cause, f"no secure connection to {hostname_of(url)}: {_root_cause(error)}") from error
        except (OSError, HTTPError) as error:
            reason = f"no whole answer within {self.seconds:g} seconds" if exchange.overdue else _root_cause(error)
            raise ReadError(Cause.NETWORK, f"the connection to {hostname_of(url)} failed: {reason}") from error
        except ValueError as error:
            raise ReadError(Cause.FORBIDDEN_ADDRESS, f"not a valid URL: {url}") from error
        finally:
            watchdog.cancel()

    def _exchange(self, url: str, headers: Mapping[str, str], most_bytes: int, exchange: Exchange) -> Reply:
        headers = {"User-Agent": self.user_agent, "Accept-Encoding": "gzip", **headers}
        request = requests.Request("GET", url, headers, cookies=self.cookies).prepare()
        options: Any = self.environment.merge_environment_settings(url, {}, True, None, None)
        if not exchange.trusted and requests.utils.select_proxy(url, options["proxies"]):
            # The proxy makes the connection, so the name is all that can be vetted.
            with suppress(socket.gaierror):
                public_addresses(hostname_of(url))
        timeout = (CONNECT_SECONDS, min(SILENCE_SECONDS, self.seconds))
        with self.adapters[exchange.trusted].send(request, timeout=timeout, **options) as response:
            if response.is_redirect and exchange.keeps_cookies:
                extract_cookies_to_jar(self.cookies, request, response.raw)  # type: ignore[no-untyped-call]
            too_large = ReadError(Cause.TOO_LARGE, f"the answer is larger than the limit of {most_bytes:,} bytes")
            declared = response.headers.get("Content-Length", "")
            if response.ok and declared.isdecimal() and float(declared) > most_bytes:
                raise too_large
            body = bytearray()
            for chunk in response.iter_content(65536):
                body += chunk
                if exchange.overdue or (response.status_code != 200 and len(body) > ERROR_PAGE_BYTES):
                    break
                if len(body) > most_bytes:
                    raise too_large
            return Reply(url, response.status_code, response.headers, bytes(body))


def _root_cause(error: BaseException) -> str:
    while (inner := error.__cause__ or error.__context__) is not None:
        error = inner
    return getattr(error, "strerror", None) or str(error)
