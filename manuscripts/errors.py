"""Errors whose message is meant for the user."""

from enum import StrEnum


class FrontispieceError(Exception):
    pass


class StoreError(FrontispieceError):
    """The library cannot be opened, read or written."""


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


class ReadError(FrontispieceError):
    """One page or source failed; the others can go on."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause
