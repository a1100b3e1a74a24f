"""The terms on which an image may be used: its book's, unless it states its own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from manuscripts.domain.text import without_markup

CREATIVE_COMMONS, STATEMENTS = "http://creativecommons.org", "http://rightsstatements.org/vocab"
PUBLIC_DOMAIN_MARK = f"{CREATIVE_COMMONS}/publicdomain/mark/1.0/"
RIGHTS_LINK = re.compile(
    r"creativecommons\.org/(?P<cc>(?:licenses|publicdomain)/[a-z+-]+/\d\.\d(?:/(?:[a-z]{2}|igo)(?=/|$))?)"
    r"|rightsstatements\.org/(?:vocab|page)/(?P<statement>[a-z-]+/\d\.\d)"
    r"|creativecommons\.org/about/pdm|https?://\S+/PublicDomainMark\b",
    re.IGNORECASE,
)
RESERVATION = re.compile(r"all rights reserved|in copyright", re.IGNORECASE)
OPEN = re.compile(r"creativecommons\.org/(publicdomain/|licenses/by(-sa)?/)|rightsstatements\.org/\w+/NoC-US/")
NAMES = {
    "mark": "Public Domain Mark",
    "zero": "CC0",
    "InC": "In Copyright",
    "InC-OW-EU": "In Copyright - EU Orphan Work",
    "InC-EDU": "In Copyright - Educational Use Permitted",
    "InC-NC": "In Copyright - Non-Commercial Use Permitted",
    "InC-RUU": "In Copyright - Rights-holder(s) Unlocatable or Unidentifiable",
    "NoC-CR": "No Copyright - Contractual Restrictions",
    "NoC-NC": "No Copyright - Non-Commercial Use Only",
    "NoC-OKLR": "No Copyright - Other Known Legal Restrictions",
    "NoC-US": "No Copyright - United States",
    "CNE": "Copyright Not Evaluated",
    "UND": "Copyright Undetermined",
    "NKC": "No Known Copyright",
}


def is_open(rights: str | None) -> bool:
    return bool(OPEN.search(rights or ""))


def _uri(link: re.Match[str]) -> str:
    if link["cc"]:
        return f"{CREATIVE_COMMONS}/{link['cc'].lower()}/"
    return f"{STATEMENTS}/{link['statement']}/" if link["statement"] else PUBLIC_DOMAIN_MARK


def rights_in(licences: Iterable[str]) -> str | None:
    """Libraries wrap the URI in prose and links. Of several, one that reserves rights counts."""
    texts = list(licences)
    found = min((_uri(link) for text in texts for link in RIGHTS_LINK.finditer(text)), key=is_open, default=None)
    return None if is_open(found) and any(map(RESERVATION.search, texts)) else found


def is_only_a_rights_link(text: str) -> bool:
    return bool(RIGHTS_LINK.search(text) and re.fullmatch(r"https?://\S+", without_markup(text).strip()))


def rights_name(rights: str) -> str:
    """Such as "CC BY-NC 4.0"; the URI itself if it is not known."""
    family, code, version, port = [*rights.rstrip("/").split("/")[3:], "", "", "", ""][:4]
    if family == "licenses" and code.startswith("by"):
        return f"CC {code.upper()} {version} {port.upper()}".strip()
    return rights if code not in NAMES else NAMES[code] if family == "vocab" else f"{NAMES[code]} {version}"


def rights_called(name: str) -> str | None:
    """The URI of what `rights_name` calls so. A licence without its version is not guessed at."""

    def bare(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    codes, versions = ("by", "by-sa", "by-nd", "by-nc", "by-nc-sa", "by-nc-nd"), ("1.0", "2.0", "2.5", "3.0", "4.0")
    known = [f"{CREATIVE_COMMONS}/licenses/{code}/{version}/" for code in codes for version in versions]
    known += [
        f"{CREATIVE_COMMONS}/publicdomain/{code}/1.0/" if code.islower() else f"{STATEMENTS}/{code}/1.0/"
        for code in NAMES
    ]
    names = {bare(rights_name(uri)): uri for uri in known} | {"publicdomain": PUBLIC_DOMAIN_MARK}
    return names.get(bare(name)) or (None if bare(name).startswith("ccby") else names.get(f"{bare(name)}10"))


@dataclass(frozen=True)
class Terms:
    """Texts may hold the source's HTML."""

    rights: str | None = None  # a URI of Creative Commons or RightsStatements.org
    licences: tuple[str, ...] = ()  # terms in words, or another link to them
    credits: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rights or self.licences or self.credits)

    @staticmethod
    def from_json(saved: dict[str, Any] | None) -> "Terms":
        return Terms(saved["rights"], tuple(saved["licences"]), tuple(saved["credits"])) if saved else Terms()

    @property
    def credit(self) -> str | None:
        return "; ".join(map(without_markup, self.credits)) or None

    @property
    def licence(self) -> str | None:
        return "; ".join(map(without_markup, self.licences)) or None

    def __or__(self, other: "Terms") -> "Terms":
        """Two statements about one image, of which the stricter holds."""
        if not (self and other):
            return self or other
        rights = min(filter(None, (self.rights, other.rights)), key=is_open, default=None)
        return Terms(rights, _joined(self.licences, other.licences), _joined(self.credits, other.credits))

    def within(self, book: "Terms") -> "Terms":
        """An image's own rights replace its book's; its own credit comes before the book's."""
        if not self:
            return book
        differs = self.rights != book.rights if self.rights else not set(self.licences) <= set(book.licences)
        stated = self if differs else book
        return Terms(stated.rights, stated.licences, _joined(self.credits, book.credits))


def _joined(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    said = " ".join(map(without_markup, second))
    return (*(text for text in first if without_markup(text) not in said), *second)
