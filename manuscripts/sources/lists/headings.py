"""What a list's columns may be called."""

import re

from manuscripts.domain.provenance.facts import COLLECTION
from manuscripts.domain.text import folded

SOURCE = "url"
HEADER_WITHIN = 20  # rows
HEADINGS = {
    SOURCE: r"(iiif)?(manifest)?(url|uri|link)s?|(iiif)?manifests?|iiif|source"
    r"|(file|folder)?path|folder|file(name)?|pdf",
    "record_id": r"(record|bib|mms)(id|identifier|number|no)",
    "shelfmark": r"shelfmark|classmark|call(number|no)",
    "title": r"title|label",
    COLLECTION: r"collection(name)?",
    "credit": r"credit(line)?|attribution",
    "rights": r"rights(statement|ur[il])?|licen[cs]e",
    "date": r"date|year",
    "record_url": r"(catalog(ue)?|record|opac)(record)?(url|uri|link)|permalink",
}

Row = tuple[int, list[str]]  # its line, and its cells


def columns_in(cells: list[str]) -> dict[str, list[int]]:
    names = [re.sub(r"[\W_]", "", folded(cell)) for cell in cells]
    found = {
        key: [n for n, name in enumerate(names) if re.fullmatch(pattern, name)] for key, pattern in HEADINGS.items()
    }
    return {key: sorted(numbers, key=lambda n: "manifest" not in names[n]) for key, numbers in found.items() if numbers}
