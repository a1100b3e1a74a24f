"""A public book's manifest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Action
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL, Picture
from manuscripts.iiif.about import DIRECTIONS
from manuscripts.publish.iiif.canvases import canvas
from manuscripts.publish.iiif.values import (
    Node,
    canonical,
    checked,
    credit,
    jpeg,
    label,
    link,
    pair,
    present,
    rich_value,
    terms_properties,
    uri,
)
from manuscripts.publish.links import holders_manifest, public_about, reveals_hidden
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import pages_of
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of
from manuscripts.store.shelf.pictures import pictures_of
from manuscripts.store.staff.decisions import decisions_on

DEEPEST_RANGE = 8


def _canvas_ids(pages: Sequence[Page], book: Book, urls: PublicUrls) -> dict[int | None, str]:
    """By index. The holder's id where it is sound, so that our annotations fit the holder's manifest too."""
    published = {page.id: (not reveals_hidden(book, page.canvas_id) and uri(page.canvas_id)) or "#" for page in pages}
    uses = Counter(published.values())
    return {
        page.index: found
        if uses[found := published[page.id]] == 1 and "#" not in found and page.canvas_size
        else f"{urls.page(book.id, page.id)}/canvas"
        for page in pages
    }


def _range(range_id: str, name: str, canvas_ids: Sequence[str]) -> Node:
    items = [{"id": canvas_id, "type": "Canvas"} for canvas_id in canvas_ids]
    return {"id": range_id, "type": "Range", "label": label(name), "items": items}


def _contents(ranges: list[dict[str, Any]], canvas_ids: dict[int | None, str], home: str) -> list[Node]:
    """The holder's table of contents, nested again. A range left without a page is dropped."""
    waiting: list[tuple[int, Node]] = []
    for number, entry in reversed(list(enumerate(ranges, 1))):
        depth = min(entry["depth"], DEEPEST_RANGE)
        shown = [canvas_ids[index] for index in entry["pages"] if index in canvas_ids]
        node = _range(f"{home}/range/{number}", entry["label"] or "Contents", shown)
        while waiting and waiting[-1][0] > depth:
            node["items"].append(waiting.pop()[1])
        if node["items"]:
            waiting.append((depth, node))
    return [node for _, node in reversed(waiting)]


def manifest(connection: Connection, book: Book, urls: PublicUrls) -> str:
    urls = canonical(urls)
    about, home, decided = public_about(book), urls.book(book.id), decisions_on(connection, book.id)
    sizes = {
        leaf.id: (leaf.width, leaf.height) for leaf in leaves_of(connection, book.id) if leaf.width and leaf.height
    }
    pages = [page for page in pages_of(connection, book.id) if page.id not in decided.hidden]
    ids = _canvas_ids(pages, book, urls)
    crops = chosen_pages(connection, [book.id])[book.id]
    chosen = [ids[page.index] for page in crops]
    rights = credit(about, about.terms, urls.manifest(book.id))
    added = {"Shelfmark": book.shelfmark, "Date": about.date, "Rights": None if "rights" in rights else about.rights}
    properties = present(
        summary=about.summary and rich_value(about.summary),
        metadata=[pair(entry) for entry in about.metadata]
        + [pair({"label": name, "value": value}) for name, value in added.items() if value],
        viewingDirection=about.viewing_direction in DIRECTIONS and about.viewing_direction,
        behavior=about.behavior,
        rendering=[
            one
            for entry in about.renderings
            for one in link(entry["url"], entry["label"] or "Download", media_type=entry["format"])
        ],
        thumbnail=chosen and [jpeg(urls.thumbnail(book.id))],
        start=chosen and {"id": chosen[0], "type": "Canvas"},
        homepage=[one for page in about.homepages for one in link(page["url"], page["label"] or book.label)]
        + link(about.record_url, "Catalogue record"),
        seeAlso=link(holders_manifest(book), "The holder's manifest", "Manifest", "application/ld+json"),
        partOf=[{"id": urls.collection(one), "type": "Collection"} for one in shelf_collections(connection, book.id)],
    )
    ranges = [_range(f"{home}/range/highlights", "Highlights", chosen)] * bool(chosen) + _contents(
        about.ranges, ids, home
    )
    pictures: defaultdict[int, list[Picture]] = defaultdict(list)
    for picture in pictures_of(connection, book.id):
        pictures[picture.page_id] += [picture] * (picture.type != INITIAL)
    alt_texts = {page.id: entry.value for page in pages if (entry := decided.about(Action.ALT_TEXT, page.id))}
    items = [
        canvas(page, ids[page.index], book, sizes.get(page.id), pictures[page.id], alt_texts.get(page.id), urls)
        for page in pages
    ]
    head = checked("Manifest", id=urls.manifest(book.id), label=label(book.label), **rights | properties)
    document = head | {"items": items} | present(structures=ranges)
    if crops and crops[0].own_terms:  # iiif-prezi3 drops a thumbnail's terms.
        document["thumbnail"][0] |= terms_properties(book.terms_of(crops[0]), about)
    return to_json(document).decode()
