"""Saving a book's list of pages. Pages that it already has keep their ids, analyses and decisions."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, bindparam, select

from manuscripts.domain.pages import Status
from manuscripts.domain.provenance.descriptions import CanvasExtras, PageDescription
from manuscripts.store.books import digest, touch
from manuscripts.store.database.schema import pages
from manuscripts.store.readings.rechecks import mark_after_reading, next_listing

DESCRIBED = ("position", "label", "canvas_id", "canvas_size", "image", "stated_terms", "extras")


def page_identities(described: list[PageDescription]) -> list[tuple[str, int]]:
    """Each page's image, and how many earlier pages show the same one."""
    seen: Counter[str] = Counter()
    identities = []
    for page in described:
        key = digest(image.key if (image := page.main_image) else ["no image", page.canvas_id])
        identities.append((key, seen[key]))
        seen[key] += 1
    return identities


def described_values(position: int | None, page: PageDescription) -> dict[str, Any]:
    image, terms = page.main_image, asdict(page.terms) if page.terms else None
    fields = position, page.label, page.canvas_id, page.canvas_size, image.to_json() if image else None, terms
    return dict(zip(DESCRIBED, json.loads(json.dumps([*fields, CanvasExtras.of(page).to_json()])), strict=True))


def save_pages(connection: Connection, book_id: str, described: list[PageDescription]) -> bool:
    """Whether at least half of the pages are ones that the book had until now."""
    rows = connection.execute(select(pages).where(pages.c.book_id == book_id))
    stored = {(row.image_key, row.occurrence): row._asdict() for row in rows}
    is_new, kept = not stored, 0
    added: list[dict[str, Any]] = []
    changed: list[tuple[dict[str, Any], dict[str, Any]]] = []
    for position, (page, identity) in enumerate(zip(described, page_identities(described), strict=True)):
        values = described_values(position, page)
        if (row := stored.pop(identity, None)) is None:
            status = Status.PENDING if values["image"] else Status.NO_IMAGE
            added.append(values | {"image_key": identity[0], "occurrence": identity[1], "status": status})
            continue
        kept += row["position"] is not None
        if any(row[name] != values[name] for name in DESCRIBED):
            changed.append((row, values))
    # A page that left the source keeps its row: it may come back, and decisions point at it.
    departed = [row for row in stored.values() if row["position"] is not None]
    changed += [(row, {name: row[name] for name in DESCRIBED} | {"position": None}) for row in departed]
    returned = {row["id"] for row, _ in changed if row["position"] is None}
    came_or_went = returned | {row["id"] for row in departed}

    listing = 1 if is_new else next_listing(connection, book_id) if added or changed else 0
    for chosen, more in ((True, {"listing": listing}), (False, {})):
        if updates := [
            values | more | {"page": row["id"]} for row, values in changed if (row["id"] in came_or_went) == chosen
        ]:
            connection.execute(pages.update().where(pages.c.id == bindparam("page")), updates)
    if added:
        connection.execute(pages.insert(), [values | {"book_id": book_id, "listing": listing} for values in added])
    if added or changed:
        touch(connection, book_id)
    if not is_new:
        mark_after_reading(connection, book_id, listing or None, returned)
    return 2 * kept >= len(described)
