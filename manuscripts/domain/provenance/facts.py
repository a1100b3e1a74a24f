"""What a list or a librarian says of a book, in place of what its source does."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from manuscripts.domain import limits
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.credentials import without_user
from manuscripts.domain.provenance.descriptions import LICENCE_LABEL, About
from manuscripts.domain.provenance.rights import is_only_a_rights_link, rights_called, rights_in
from manuscripts.domain.text import storable

FIELDS = {
    "title": "title",
    "record_id": "record id",
    "shelfmark": "shelfmark",
    "date": "date",
    "credit": "credit",
    "rights": "rights",
    "record_url": "catalogue URL",
}
COLLECTION = "collection"  # A list may give this too.
TIES = "record_id", "shelfmark"
FOR_MEMBERS = COLLECTION, "credit", "rights"  # what a row that names a collection says of each of its books

Facts = Mapping[str, str]


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(storable(text).split()))


def checked_fact(name: str, text: str) -> str:
    value, most = tidy(text), limits.CATALOGUE_TIE_CHARACTERS if name in (*TIES, COLLECTION) else limits.FACT_CHARACTERS
    if len(value) > most:
        raise FrontispieceError(f"the {FIELDS.get(name, name)} has {len(value):,} characters; the limit is {most:,}")
    if name == "record_url" and value and not re.fullmatch(r"https?://[^\s/]+\S*", value, re.IGNORECASE):
        raise FrontispieceError(f"a catalogue URL starts with http:// or https://, unlike {value[:100]!r}")
    return without_user(value) if name == "record_url" else value


def with_facts(about: About, facts: Facts) -> About:
    """An empty fact takes away what the source says."""
    about = replace(about, date=facts.get("date", about.date) or None, record_url=facts.get("record_url") or None)
    if (credit := facts.get("credit")) is not None:
        about = replace(about, required_statement={"label": "Credit", "value": credit} if credit else None)
    if (stated := facts.get("rights")) is not None:
        named = rights_called(stated)
        metadata = [entry for entry in about.metadata if not LICENCE_LABEL.fullmatch(entry["label"])]
        metadata += [{"label": "Licence", "value": stated}] * bool(
            stated and not named and not is_only_a_rights_link(stated)
        )
        about = replace(about, rights=named or rights_in([stated]), metadata=metadata)
    return about
