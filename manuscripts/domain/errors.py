"""Errors whose message is meant for the user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TypeVar

Thing = TypeVar("Thing")


class FrontispieceError(Exception):
    pass


class StoreError(FrontispieceError):
    """The library cannot be opened, read or written."""


class NotFound(FrontispieceError):
    """There is no such thing, or none that patrons may see."""


class BadQuery(FrontispieceError):
    """What was asked cannot be, and the message is fit for patrons."""


class Ambiguous(FrontispieceError):
    def __init__(self, message: str, candidates: dict[str, str]) -> None:
        """`candidates` are the labels of the public books that might be meant, by id."""
        super().__init__(message)
        self.candidates = candidates


class Busy(FrontispieceError):
    """Costly work is limited, so that browsing never waits behind it. The same request will succeed later."""


class ModelMissing(FrontispieceError):
    def __init__(self, for_patrons: str, cause: str) -> None:
        """`cause` may name a local path."""
        super().__init__(cause)
        self.for_patrons = for_patrons


def found(thing: Thing | None, message: str = "") -> Thing:
    if thing is None:
        raise NotFound(message)
    return thing


class Cancelled(Exception):
    """The ingest is being stopped; whatever was waiting gives up."""


class Cause(StrEnum):
    """Why a page or a source could not be read. `status` groups failures by these."""

    NOT_FOUND = "not found"
    RESTRICTED = "restricted"
    LOGIN = "login required"
    HOST_REFUSED = "host refused us"
    REJECTED = "request rejected"
    SERVER = "server error"
    NETWORK = "network"
    CERTIFICATE = "bad certificate"
    NOT_IMAGE = "not an image"
    NOT_IIIF = "not a manifest"
    TOO_LARGE = "over a limit"
    FORBIDDEN_ADDRESS = "address not allowed"
    UNREADABLE = "unreadable file"
    UNEXPECTED = "unexpected error"


class ReadError(FrontispieceError):
    """One page or source failed; the others can go on."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Missing(ReadError):
    """There is nothing at a source's address. `for_good` if its server says that there never will be."""

    def __init__(self, message: str, for_good: bool = False) -> None:
        super().__init__(Cause.NOT_FOUND, message)
        self.for_good = for_good


@contextmanager
def contained(*also_fatal: type[Exception]) -> Iterator[None]:
    """Whatever one page or source makes a library raise fails that page or source, and not the ingest."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (FrontispieceError, Cancelled, *also_fatal)):
            raise
        logging.getLogger(__name__).debug("An unexpected error", exc_info=True)
        raise ReadError(Cause.UNEXPECTED, f"an unexpected {type(error).__name__}: {error}") from error


class NoLibrary(StoreError):
    def __init__(self, place: object) -> None:
        super().__init__(
            f"There is no library at {place}. Name yours with --library, and check that its disk is mounted. "
            "`frontispiece ingest` and `frontispiece add-account` make a new one."
        )
