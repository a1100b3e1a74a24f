"""Addresses that may be shown to anyone: never a local path, never a password."""

import re
from datetime import UTC, datetime

from cropping.boxes import Box
from manuscripts.descriptions import PageImage
from manuscripts.iiif.coordinates import in_full_image, on_canvas, xywh
from manuscripts.iiif.image_requests import below, region_url
from manuscripts.iiif.values import web_link
from manuscripts.images import DISPLAY_SIDE
from manuscripts.store.records import Book, Page


def public_url(address: str | None) -> str | None:
    link = web_link((address or "").replace(" ", "%20"))
    return re.sub(r"(?<=://)[^/?#]*@", "", link, count=1) if link else None


def holders_manifest(book: Book) -> str | None:
    """The address that it gives itself. The one that we were given will do too, unless it may carry a key."""
    return public_url(book.manifest_id) or (None if "?" in book.source else public_url(book.source))


def canvas_target(page: Page, box: Box) -> str | None:
    """The box as an annotation's target, in the canvas's own units."""
    if not (page.image and page.canvas_id and page.canvas_size):
        return None
    region = ",".join(map(str, on_canvas(box, page.image, page.canvas_size)))
    return f"{page.canvas_id.partition('#')[0]}#xywh={region}"


def image_region_url(page: Page, box: Box) -> str | None:
    """The box at the holder's image service. Only a measured size will do: a declared one may be a preview's."""
    image = page.image
    if not (image and image.service and image.service.level != 0 and page.full_size):
        return None
    region = xywh(in_full_image(box, image, page.full_size), page.full_size)
    rotation = f"{'!' if image.mirrored else ''}{image.rotation}"
    return public_url(region_url(image.service, region, DISPLAY_SIDE, rotation))


def zoom_service(image: PageImage | None) -> tuple[str, str] | None:
    """The info.json and the host of an image service that a patron's browser can use."""
    info = public_url(below(image.service, "info.json")) if image and image.service else None
    host = re.match(r"https?://([a-z0-9.-]+(?::\d+)?)/", image.address or "", re.IGNORECASE) if image else None
    return (info, host[1]) if info and host else None


def cover_file(book_id: str) -> str:
    return f"{book_id}.jpg"


def timestamp(moment: datetime) -> str:
    return f"{moment.isoformat(timespec='seconds')}Z"


def parse_moment(text: str) -> datetime:
    """As the catalogue keeps it. Without a zone, it is this machine's local time."""
    try:
        return datetime.fromisoformat(text.strip()).astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a date such as 2027-01-31 or 2027-01-31T08:00:00Z") from error
