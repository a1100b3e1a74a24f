"""Addresses that may be shown to anyone: never a local path, a password or a key."""

import re
from dataclasses import replace
from urllib.parse import unquote

from cropping.boxes import Box
from manuscripts.domain.books import Book
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PageCrop, Picture
from manuscripts.domain.provenance.credentials import without_user
from manuscripts.domain.provenance.descriptions import About, PageImage
from manuscripts.domain.provenance.rights import rights_name
from manuscripts.domain.text import without_markup
from manuscripts.iiif.coordinates import in_full_image, on_canvas, xywh
from manuscripts.iiif.image_requests import below, region_url
from manuscripts.iiif.values import web_link


def public_url(address: str | None) -> str | None:
    link = web_link((address or "").replace(" ", "%20"))
    return without_user(link) if link else None


def _manifest_addresses(book: Book) -> list[str]:
    return [
        re.sub(r"^https?://", "", link) for address in (book.manifest_id, book.source) if (link := public_url(address))
    ]


def reveals_hidden(book: Book, text: str | None) -> bool:
    """Whether it leads to the holder's manifest of a book of which we hide a page."""
    return book.hides_pages and any(
        address in unquote(text or "") or address in (text or "") for address in _manifest_addresses(book)
    )


def public_source(book: Book) -> str | None:
    """An address with a query may carry a key, so the manifest's own id stands in for it."""
    return None if book.hides_pages else public_url(book.manifest_id if "?" in book.source else book.source)


def holders_manifest(book: Book) -> str | None:
    """The address that it gives itself, or else the one that we were given."""
    return None if book.hides_pages else public_url(book.manifest_id) or public_source(book)


def public_about(book: Book) -> About:
    """While a page is hidden, nothing leads to the holder's own view of the book."""
    about = book.about
    return replace(
        about,
        summary=None if reveals_hidden(book, about.summary) else about.summary,
        metadata=[entry for entry in about.metadata if not reveals_hidden(book, entry["value"])],
        homepages=[] if book.hides_pages else about.homepages,
        renderings=[] if book.hides_pages else about.renderings,
        record_url=None if reveals_hidden(book, about.record_url) else about.record_url,
    )


def public_canvas_target(book: Book, page: Page, box: Box) -> str | None:
    return None if reveals_hidden(book, page.canvas_id) else public_url(canvas_target(page, box))


def canvas_target(page: Page, box: Box) -> str | None:
    """The box as an annotation's target, in the canvas's own units."""
    if not (page.image and page.canvas_id and page.canvas_size):
        return None
    region = ",".join(map(str, on_canvas(box, page.image, page.canvas_size)))
    return f"{page.canvas_id.partition('#')[0]}#xywh={region}"


def image_region_url(page: Page, box: Box, turn: int = 0) -> str | None:
    """The box at the holder's image service. Only a measured size will do: a declared one may be a preview's."""
    image = page.image
    if not (image and image.service and image.service.level != 0 and not image.private and page.full_size):
        return None
    region = xywh(in_full_image(box, image, page.full_size), page.full_size)
    rotation = f"{'!' if image.mirrored else ''}{(image.rotation + turn) % 360}"
    return public_url(region_url(image.service, region, DISPLAY_SIDE, rotation, page.size_limits))


def holders_links(book: Book, page: Page | None, crop: PageCrop) -> tuple[str | None, str | None]:
    """Its region at the image service, and its place on the canvas. Either would lead to the rest of a hidden page."""
    if page is None or crop.page_hidden:
        return None, None
    return image_region_url(page, crop.box, crop.rotation), public_canvas_target(book, page, crop.box)


def citation(book: Book, picture: Picture, url: str) -> str:
    terms = book.terms_of(picture)
    place = ", ".join(filter(None, (without_markup(book.label), book.shelfmark, picture.name)))
    holder = terms.credit or "; ".join(without_markup(one["label"]) for one in book.about.providers if one["label"])
    sentences = filter(None, (place, holder, rights_name(terms.rights) if terms.rights else terms.licence))
    return " ".join([*(f"{sentence.rstrip('.')}." for sentence in sentences), url])


def zoom_service(image: PageImage | None) -> tuple[str, str] | None:
    """The info.json and the host of an image service that a patron's browser can use."""
    info = public_url(below(image.service, "info.json")) if image and image.service and not image.private else None
    host = re.match(r"https?://([a-z0-9.-]+(?::\d+)?)/", image.address or "", re.IGNORECASE) if image else None
    return (info, host[1]) if info and host else None
