"""Keeping a source's password, and what its query holds, out of all that is published."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

from manuscripts.domain.provenance.descriptions import About, BookDescription, PageDescription, PageImage
from manuscripts.domain.provenance.rights import Terms

Secret = tuple[str, str]  # a name and its value

USER_INFO = re.compile(r"(?<=://)([^/?#\s:]*)(?::([^/?#\s]*))?@")
LINK = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
PARAMETER = re.compile(r"(?<=[?&;])([^=&;#?/]+)=([^&#]*)&?")
CREDENTIAL_NAME = re.compile(
    r"(.*[-_]|api|access|ws)?key|.*(token|secret|signature|credential|sessionid|password)|pass(wd)?|pwd|sig|auth|jwt"
)
# These say which document or image is meant, and its addresses repeat them. Any other name may hold a key.
PUBLIC_NAME = re.compile(
    r"(p|doc|item|object|record|book|manifest)?[-_]?id|identifier|ark|ur[ln]|uri|ppn|book|item|object|record|manifest"
    r"|canvas|sequence|volume|collection|iiif|fif|image|file|path|page|format|lang|language|locale|v|version"
)
LEFT_OUT = "…"


def masked(text: str) -> str:
    """For staff: URLs without their passwords."""
    return USER_INFO.sub(lambda found: "***@" if found[2] is None else f"{found[1]}:***@", text)


def without_user(address: str) -> str:
    return USER_INFO.sub("", address)


def without_keys(address: str) -> str:
    """Without its password, and the parameters whose names say that they are credentials."""
    kept = PARAMETER.sub(lambda found: "" if CREDENTIAL_NAME.fullmatch(found[1].lower()) else found[0], address)
    return without_user(kept if kept == address else re.sub(r"[?&;]+(?=#|$)", "", kept))


def _parameters(address: str) -> list[Secret]:
    return [(name.lower(), value) for name, value in PARAMETER.findall(address) if value]


def secrets_in(address: str | None) -> frozenset[Secret]:
    found: list[Secret] = []
    with suppress(ValueError):
        if (parts := urlsplit(address or "")).netloc:
            bare = [("", word) for word in parts.query.split("&") if "=" not in word]
            found = [("password", parts.password or parts.username or ""), *_parameters(f"?{parts.query}"), *bare]
    return frozenset((name, value) for name, value in found if value and not PUBLIC_NAME.fullmatch(name))


def keys_in(address: str | None) -> frozenset[Secret]:
    return frozenset((name, value) for name, value in secrets_in(address) if CREDENTIAL_NAME.fullmatch(name))


def _any_of(values: Iterable[str]) -> re.Pattern[str]:
    spellings = {spelling for value in values for spelling in (value, unquote(value), unquote_plus(value))}
    return re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)")


class Redaction:
    def __init__(self, secrets: frozenset[Secret]) -> None:
        self.secrets = {(name, unquote(value)) for name, value in secrets}
        keys = {value for name, value in secrets if CREDENTIAL_NAME.fullmatch(name) and len(value) >= 4}
        # A short or plain word occurs by chance, and blanking it in a title would only point it out.
        unusual = {value for _, value in secrets if len(value) >= (12 if value.isalpha() else 8)}
        parameters = {f"{name}={value}" for name, value in secrets if CREDENTIAL_NAME.fullmatch(name)}
        self.in_links, self.in_prose = _any_of(keys | unusual), _any_of(keys & unusual | parameters)

    def link(self, address: str) -> str | None:
        """Without any password or key, or None if a secret would be left in it."""
        kept = without_keys(address)
        target = "".join(kept.split("/", 3)[3:])
        repeats = any((name, unquote(value)) in self.secrets for name, value in _parameters(target))
        return None if repeats or self.in_links.search(f"{target} {unquote(unquote(target))}") else kept

    def text(self, text: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            address = html.unescape(found[0]) if "&amp;" in found[0] else found[0]
            return found[0] if (kept := self.link(address)) == address else kept or LEFT_OUT

        return self.in_prose.sub(LEFT_OUT, LINK.sub(replacement, text))

    def _values(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._values(inner) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self._values, value))
        return self.text(value) if isinstance(value, str) else value

    def terms(self, terms: Terms) -> Terms:
        return terms and Terms(terms.rights, self._values(terms.licences), self._values(terms.credits))

    def _image(self, image: PageImage) -> PageImage:
        """Its address must stay whole to be fetched, so it is marked as not for publishing."""
        address = image.address or ""
        return image if self.link(address) == address else replace(image, private=True)

    def page(self, page: PageDescription) -> PageDescription:
        return replace(
            page,
            label=page.label and self.text(page.label),
            canvas_id=page.canvas_id and self.link(page.canvas_id),
            images=tuple(map(self._image, page.images)),
            terms=self.terms(page.terms),
            alternatives=tuple((self.text(label), self._image(image)) for label, image in page.alternatives),
        )

    def book(self, book: BookDescription) -> BookDescription:
        return replace(
            book,
            label=book.label and self.text(book.label),
            manifest_id=book.manifest_id and self.link(book.manifest_id),
            about=About(**self._values(asdict(book.about)) | {"rights": book.about.rights}),
            pages=list(map(self.page, book.pages)),
            other_labels=self._values(book.other_labels),
            other_texts=self._values(book.other_texts),
        )
