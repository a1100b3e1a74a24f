"""What a server's answer means."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.network.transport import Reply

REDIRECTS = {301, 302, 303, 307, 308}
SLOW_DOWN = {429, 503, 509}
LONGEST_RETRY_AFTER = 7 * 86400

CHALLENGE_MARKS = re.compile(
    rb"<title>\s*(just a moment|attention required|[^<]{0,60}captcha)|anubis_challenge"
    rb"|making sure you.{1,6}re not a bot",
    re.IGNORECASE,
)
# An ordinary page has these too, for its search or feedback form.
WIDGET_MARKS = re.compile(
    rb"cf[-_]chl[-_]|/\.within\.website/|altcha[-.]|verify (that )?you are (a )?human|captcha-delivery\.com",
    re.IGNORECASE,
)
DOCUMENT_ADDRESS = re.compile(r"(\bmanifest(\.xml)?|\.json(ld)?)/?([?#]|$)", re.IGNORECASE)
LOGIN_MARKS = re.compile(rb"<input[^>]{0,200}type=[\"']?password|name=[\"']SAMLRequest", re.IGNORECASE)


class StatusError(ReadError):
    def __init__(self, status: int) -> None:
        cause, meaning = _meaning(status)
        super().__init__(cause, f"{meaning} (HTTP {status})")
        self.status = status


def _meaning(status: int) -> tuple[Cause, str]:
    if status in (404, 410):
        return Cause.NOT_FOUND, "the server does not have it"
    if status in (401, 407):
        return Cause.LOGIN, "it is behind a login"
    if status in (403, 451):
        return Cause.RESTRICTED, "the server refuses to show it"
    if status in (429, 509):
        return Cause.HOST_REFUSED, "the server says that we ask too often"
    if status == 408 or (status >= 500 and status != 501):
        return Cause.SERVER, "the server failed"
    return Cause.REJECTED, "the server rejects the request"


def is_web_page(reply: Reply) -> bool:
    return reply.body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def is_challenge(reply: Reply, maybe_page: bool) -> bool:
    """`maybe_page` says that an ordinary web page would be no surprise at this address."""
    if "cf-mitigated" in reply.headers or "x-amzn-waf-action" in reply.headers:
        return True
    if not is_web_page(reply):
        return False
    page = reply.body[:200_000]
    in_place_of_content = reply.status != 404 and not (maybe_page and reply.status == 200)
    return bool(CHALLENGE_MARKS.search(page) or (in_place_of_content and WIDGET_MARKS.search(page)))


def is_login_page(reply: Reply) -> bool:
    return is_web_page(reply) and bool(LOGIN_MARKS.search(reply.body[:200_000]))


def retry_after(reply: Reply) -> float | None:
    """Seconds that the server asks us to wait, given as a number or as a date."""
    value = reply.headers.get("Retry-After", "").strip()
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return None
    return min(seconds, LONGEST_RETRY_AFTER) if seconds > 0 else None


def validators_of(reply: Reply) -> tuple[str | None, str | None]:
    """Its ETag and its date. A date within a second of the reply's own would miss a change in that second."""
    etag, modified = (reply.headers.get(name, "").strip() for name in ("ETag", "Last-Modified"))
    dates = parsedate_tz(modified), parsedate_tz(reply.headers.get("Date", ""))
    is_settled = dates[0] and dates[1] and mktime_tz(dates[1]) - mktime_tz(dates[0]) > 1
    return etag if etag.isascii() and etag.isprintable() and etag else None, modified if is_settled else None
