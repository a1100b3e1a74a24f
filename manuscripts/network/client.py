"""Fetching a URL: redirects, retries, and leaving alone a host that does not want us."""

from collections.abc import Callable, Collection
from typing import TypeVar
from urllib.parse import quote, urljoin

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.locks import Locks
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.iiif.documents import parse_json
from manuscripts.iiif.values import Node
from manuscripts.imaging.decoding import decode_with_size
from manuscripts.network import replies
from manuscripts.network.addresses import PrivateAddress, host_of, hostname_of
from manuscripts.network.policy import RequestPolicy
from manuscripts.network.rate_limiter import RateLimiter
from manuscripts.network.replies import StatusError
from manuscripts.network.transport import Reply, Transport

Value = TypeVar("Value")

JSON_TYPES = "application/ld+json, application/json"
IMAGE_TYPES = "image/jpeg, image/*;q=0.8, */*;q=0.1"
PASSING = {Cause.NETWORK, Cause.SERVER, Cause.HOST_REFUSED, Cause.NOT_IMAGE, Cause.NOT_IIIF}


class HostStopped(ReadError):
    """Nothing more is sent to this host in this ingest."""


class Client:
    """Safe to share between threads. `trusted` names the hosts that may have a private address."""

    def __init__(
        self, policy: RequestPolicy, locks: Locks, notify: Callable[[str], None] = lambda message: None
    ) -> None:
        self.policy, self.notify = policy, notify
        self.rate_limiter = RateLimiter(locks, notify)
        self.transport = Transport(policy.user_agent, policy.request_seconds)
        self.stopped: dict[str, tuple[Cause, str]] = {}

    def close(self) -> None:
        self.rate_limiter.cancelled.set()
        self.transport.close()

    def stop_asking(self, host: str, cause: Cause, reason: str) -> HostStopped:
        if host not in self.stopped:
            self.stopped[host] = cause, reason
            self.notify(f"Stopped asking {host}: {reason}.")
        return HostStopped(cause, reason)

    def json(self, url: str, trusted: Collection[str], typed: bool = False) -> tuple[Node, str]:
        """The document, and the URL that it came from in the end. A `typed` address may be a web page's."""
        maybe_page = typed and not replies.DOCUMENT_ADDRESS.search(url)

        def read(reply: Reply) -> tuple[Node, str]:
            return parse_json(reply.body), reply.url

        try:
            return self._get(url, JSON_TYPES, limits.DOCUMENT_BYTES, trusted, read, maybe_page)
        except StatusError as error:
            if error.status not in (404, 406):
                raise
        return self._get(url, "*/*", limits.DOCUMENT_BYTES, trusted, read, maybe_page)

    def image(self, url: str, side: int, trusted: Collection[str], part: Box = WHOLE) -> tuple[Image.Image, Size]:
        """The image, reduced until `part` of it is `side` long, and the size at which it came."""

        def read(reply: Reply) -> tuple[Image.Image, Size]:
            if replies.is_login_page(reply):
                raise ReadError(Cause.LOGIN, "it is behind a login: the server sent a sign-in page")
            if replies.is_web_page(reply):
                raise ReadError(Cause.NOT_IMAGE, "the server sent a web page, not an image")
            return decode_with_size(reply.body, side, part=part)

        return self._get(url, IMAGE_TYPES, limits.IMAGE_DOWNLOAD_BYTES, trusted, read)

    def _get(
        self,
        url: str,
        accept: str,
        most_bytes: int,
        trusted: Collection[str],
        read: Callable[[Reply], Value],
        maybe_page: bool = False,
    ) -> Value:
        attempt = 0
        while True:
            attempt += 1
            backoff = self.policy.backoff * 2 ** (attempt - 1)
            try:
                return read(self._follow(url, accept, most_bytes, trusted, backoff, maybe_page))
            except ReadError as error:
                # A web page in place of a manifest is mostly a wrong link: say so soon.
                attempts = min(3, self.policy.attempts) if error.cause == Cause.NOT_IIIF else self.policy.attempts
                if isinstance(error, HostStopped) or error.cause not in PASSING or attempt >= attempts:
                    raise
            self.rate_limiter.sleep(backoff)

    def _follow(
        self, url: str, accept: str, most_bytes: int, trusted: Collection[str], backoff: float, maybe_page: bool
    ) -> Reply:
        for _ in range(limits.REDIRECTS + 1):
            reply = self._ask(url, accept, most_bytes, trusted, backoff, maybe_page)
            if reply.status == 200:
                return reply
            if reply.status not in replies.REDIRECTS or "Location" not in reply.headers:
                raise StatusError(reply.status)
            # Header bytes arrive as Latin-1; escaping them as such hands them back unchanged.
            location = quote(reply.headers["Location"], safe="%/:?#@!$&'()*+,;=[]~", encoding="latin-1")
            try:
                url = urljoin(url, location)
            except ValueError as error:
                raise ReadError(Cause.REJECTED, f"the server redirects to {location}, which is no URL") from error
        raise ReadError(Cause.TOO_LARGE, f"the server redirects more than {limits.REDIRECTS} times")

    def _ask(
        self, url: str, accept: str, most_bytes: int, trusted: Collection[str], backoff: float, maybe_page: bool
    ) -> Reply:
        host, hostname = host_of(url), hostname_of(url)
        self._check_welcome(host)
        try:
            with self.rate_limiter.turn(host, self.policy.limits(host)):
                self._check_welcome(host)
                reply = self.transport.get(url, accept, most_bytes, hostname in {*trusted, *self.policy.allowed_hosts})
                self._heed(host, reply, backoff, maybe_page)
                return reply
        except PrivateAddress:
            raise PrivateAddress(hostname, self.policy.has_allow_host_option) from None
        except ReadError as error:
            if error.cause == Cause.HOST_REFUSED:
                raise self.stop_asking(host, error.cause, str(error)) from error
            raise

    def _check_welcome(self, host: str) -> None:
        if host in self.stopped:
            raise HostStopped(*self.stopped[host])

    def _heed(self, host: str, reply: Reply, backoff: float, maybe_page: bool) -> None:
        """A request to slow down pauses the whole host, not just this page."""
        if replies.is_challenge(reply, maybe_page):
            reason = "it sent a bot challenge, not a manifest or an image; ask its library for access"
            raise self.stop_asking(host, Cause.HOST_REFUSED, f"{host} refused us: {reason}")
        asked = replies.retry_after(reply) if reply.status >= 400 else None
        if asked or reply.status in replies.SLOW_DOWN:
            # A server that counts requests forgets them more slowly than a busy one recovers.
            self.rate_limiter.pause(host, asked or backoff * (1 if reply.status == 503 else 4))
