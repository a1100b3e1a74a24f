"""A source as the operator or a document names it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from manuscripts.domain.provenance.credentials import Secret, secrets_in
from manuscripts.domain.provenance.facts import COLLECTION, FIELDS, FOR_MEMBERS, Facts
from manuscripts.domain.text import storable


@dataclass(frozen=True)
class Reference:
    """Only the operator can give a Path: whatever a document names stays a string, and is only ever fetched."""

    location: str | Path
    trusted: frozenset[str] = frozenset()  # hosts that the operator named
    collections: tuple[int, ...] = ()  # every collection that it was reached through
    facts: Facts = field(default_factory=dict)  # from its row of a list
    continues: bool = False  # a further page of the last of `collections`
    secrets: frozenset[Secret] = frozenset()  # of the addresses that led to it
    typed: bool = False  # by a person, who may have copied a web page's address
    is_leaf: bool = False  # said by its collection to be a manifest
    in_full: dict[str, Any] | None = None  # its collection's copy of it, for an address that gives nothing

    @property
    def source(self) -> str:
        return storable(str(self.location))

    @property
    def all_secrets(self) -> frozenset[Secret]:
        return self.secrets | secrets_in(self.source)

    def leading_to(self, address: str | Path) -> "Reference":
        facts = {name: value for name, value in self.facts.items() if name in FOR_MEMBERS}
        return Reference(address, self.trusted, facts=facts, secrets=self.all_secrets)

    def to_json(self) -> dict[str, Any]:
        """All but its source."""
        return {
            "is_path": isinstance(self.location, Path),
            "trusted": sorted(self.trusted),
            "collections": self.collections,
            **self.facts,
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
            {name: saved[name] for name in (*FIELDS, COLLECTION) if saved.get(name)},
            saved.get("continues", False),
            frozenset(map(tuple, saved.get("secrets", ()))),
            saved.get("typed", False),
        )


def is_url(text: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))
