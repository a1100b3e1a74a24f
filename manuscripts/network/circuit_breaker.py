"""Telling a few bad pages from a host that has gone away or shut us out."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.network.client import Client, HostStopped

Value = TypeVar("Value")

FAILURES_PER_BOOK = 5
FAILURES_PER_HOST = 12
WORRYING = {
    Cause.RESTRICTED,
    Cause.LOGIN,
    Cause.HOST_REFUSED,
    Cause.SERVER,
    Cause.NETWORK,
    Cause.CERTIFICATE,
    Cause.NOT_IMAGE,
}


@dataclass
class Record:
    failures: Counter[str] = field(default_factory=Counter)  # by book, since the last success
    last_success: Callable[[], object] | None = None


class CircuitBreaker:
    """After failures in a row, repeat a request that once worked. If it still does, those pages were at fault.

    With nothing to repeat, the book is given up first, and the host only when other books fail too.
    """

    def __init__(self, client: Client) -> None:
        self.client = client
        self.records: defaultdict[str, Record] = defaultdict(Record)
        self.given_up: dict[tuple[str, str], tuple[Cause, str]] = {}
        self.lock = threading.Lock()

    def attempt(self, host: str, book: str, fetch: Callable[[], Value]) -> Value:
        if (host, book) in self.given_up:
            raise HostStopped(*self.given_up[host, book])
        try:
            value = fetch()
        except ReadError as error:
            if error.cause in WORRYING and not isinstance(error, HostStopped):
                self._failed(host, book, error)
            raise
        with self.lock:
            self.records[host] = Record(last_success=fetch)
        return value

    def _failed(self, host: str, book: str, error: ReadError) -> None:
        with self.lock:
            record = self.records[host]
            record.failures[book] += 1
            in_book, in_all = record.failures[book], record.failures.total()
        cause = Cause.HOST_REFUSED if error.cause == Cause.RESTRICTED else error.cause
        if record.last_success and in_all == FAILURES_PER_BOOK:
            try:
                self.attempt(host, "", record.last_success)
            except ReadError:
                self.client.stop_asking(host, cause, f"{host} no longer gives what it gave before: {error}")
        elif not record.last_success and in_all >= FAILURES_PER_HOST:
            self.client.stop_asking(host, cause, f"{in_all} requests in a row to {host} failed: {error}")
        elif not record.last_success and in_book == FAILURES_PER_BOOK:
            self.given_up[host, book] = cause, f"not asked for, after {in_book} pages in a row failed: {error}"
            self.client.notify(f"Stopped asking {host} for this book: {in_book} pages in a row failed: {error}.")
