"""Fetching a URL: redirects, retries, and leaving alone a host that does not want us."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar
from urllib.parse import quote, urljoin

from PIL import Image

from cropping.boxes import WHOLE
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.locks import Locks
from manuscripts.domain.provenance.credentials import secrets_in
from manuscripts.domain.provenance.descriptions import RawDocument, Size
from manuscripts.iiif.documents import parse_json
from manuscripts.iiif.values import Node
from manuscripts.imaging.decoding import Part, decode_with_size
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
UNCHANGED = 304


@dataclass(frozen=True)
class Asking:
    headers: Mapping[str, str]
    most_bytes: int
    trusted: Collection[str]
    maybe_page: bool = False
    known_at: str | None = None  # the only URL of which `conditions` are true
    conditions: Mapping[str, str] = field(default_factory=dict)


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

    def json(self, url: str, trusted: Collection[str], typed: bool = False) -> tuple[Node, str | None]:
        """The document, and the URL that it came from in the end."""
        node, raw = self.document(url, trusted, typed)
        return node, raw.url

    def document(
        self, url: str, trusted: Collection[str], typed: bool = False, known: RawDocument | None = None
    ) -> tuple[Node, RawDocument]:
        """A `typed` address may be a web page's. With `known`, the server may answer that it is still the same."""
        maybe_page = typed and not replies.DOCUMENT_ADDRESS.search(url)
        validators = {"If-None-Match": known.etag, "If-Modified-Since": known.modified} if known else {}
        conditions = {name: value for name, value in validators.items() if value}

        def read(reply: Reply) -> tuple[Node, RawDocument]:
            if reply.status == UNCHANGED and known:
                return parse_json(known.body), known
            return parse_json(reply.body), RawDocument(reply.body, reply.url, *replies.validators_of(reply))

        def ask(accept: str) -> tuple[Node, RawDocument]:
            asking = Asking(
                {"Accept": accept}, limits.DOCUMENT_BYTES, trusted, maybe_page, known.url if known else None, conditions
            )
            return self._get(url, asking, read)

        try:
            return ask(JSON_TYPES)
        except StatusError as error:
            if error.status not in (404, 406):
                raise
        return ask("*/*")

    def image(
        self, url: str, side: int, trusted: Collection[str], part: Part = WHOLE, as_stored: bool = True
    ) -> tuple[Image.Image, Size]:
        """`part` of the image, at most `side` long, and the size at which the whole came.

        An image service cuts regions from the pixels as they lie, whatever orientation it copies into its replies.
        """

        def read(reply: Reply) -> tuple[Image.Image, Size]:
            if replies.is_login_page(reply):
                raise ReadError(Cause.LOGIN, "it is behind a login: the server sent a sign-in page")
            if replies.is_web_page(reply):
                raise ReadError(Cause.NOT_IMAGE, "the server sent a web page, not an image")
            return decode_with_size(reply.body, side, part=part, as_stored=as_stored)

        return self._get(url, Asking({"Accept": IMAGE_TYPES}, limits.IMAGE_DOWNLOAD_BYTES, trusted), read)

    def _get(self, url: str, asking: Asking, read: Callable[[Reply], Value]) -> Value:
        attempt = 0
        while True:
            attempt += 1
            backoff = self.policy.backoff * 2 ** (attempt - 1)
            try:
                return read(self._follow(url, asking, backoff))
            except ReadError as error:
                # A web page in place of a manifest is mostly a wrong link: say so soon.
                attempts = min(3, self.policy.attempts) if error.cause == Cause.NOT_IIIF else self.policy.attempts
                if isinstance(error, HostStopped) or error.cause not in PASSING or attempt >= attempts:
                    raise
            self.rate_limiter.sleep(backoff)

    def _follow(self, url: str, asking: Asking, backoff: float) -> Reply:
        keeps_cookies = not secrets_in(url)  # One that a password earns would open images that are not for everyone.
        for _ in range(limits.REDIRECTS + 1):
            conditions = asking.conditions if url == asking.known_at else {}
            reply = self._ask(url, replace(asking, headers={**asking.headers, **conditions}), backoff, keeps_cookies)
            if reply.status == 200 or (reply.status == UNCHANGED and conditions):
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

    def _ask(self, url: str, asking: Asking, backoff: float, keeps_cookies: bool) -> Reply:
        host, hostname = host_of(url), hostname_of(url)
        self._check_welcome(host)
        try:
            with self.rate_limiter.turn(host, self.policy.limits(host)):
                self._check_welcome(host)
                trusted = hostname in {*asking.trusted, *self.policy.allowed_hosts}
                reply = self.transport.get(url, asking.headers, asking.most_bytes, trusted, keeps_cookies)
                self._heed(host, reply, backoff, asking.maybe_page)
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
