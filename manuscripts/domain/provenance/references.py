"""A source as the operator or a document names it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from manuscripts.domain.provenance.credentials import Secret, secrets_in
from manuscripts.domain.text import storable


@dataclass(frozen=True)
class Reference:
    """Only the operator can give a Path: whatever a document names stays a string, and is only ever fetched."""

    location: str | Path
    trusted: frozenset[str] = frozenset()  # hosts that the operator named
    collections: tuple[int, ...] = ()  # every collection that it was reached through
    record_id: str | None = None
    shelfmark: str | None = None
    continues: bool = False  # a further page of the last of `collections`
    secrets: frozenset[Secret] = frozenset()  # of the addresses that led to it
    typed: bool = False  # by a person, who may have copied a web page's address

    @property
    def source(self) -> str:
        return storable(str(self.location))

    @property
    def all_secrets(self) -> frozenset[Secret]:
        return self.secrets | secrets_in(self.source)

    def leading_to(self, address: str) -> "Reference":
        return Reference(address, self.trusted, secrets=self.all_secrets)

    def to_json(self) -> dict[str, Any]:
        """All but its source."""
        return {
            "is_path": isinstance(self.location, Path),
            "trusted": sorted(self.trusted),
            "collections": self.collections,
            "record_id": self.record_id,
            "shelfmark": self.shelfmark,
            "continues": self.continues,
            "secrets": sorted(self.secrets),
            "typed": self.typed,
        }

    @staticmethod
    def from_json(source: str, saved: dict[str, Any]) -> "Reference":
        return Reference(
            Path(source) if saved.get("is_path") else source,
            frozenset(saved.get("trusted", ())),
            tuple(saved.get("collections", ())),
            saved.get("record_id"),
            saved.get("shelfmark"),
            saved.get("continues", False),
            frozenset(map(tuple, saved.get("secrets", ()))),
            saved.get("typed", False),
        )


def is_url(text: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))
