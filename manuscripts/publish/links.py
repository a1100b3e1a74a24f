"""Addresses that may be shown to anyone: never a local path, never a password."""

import re

from cropping.boxes import Box
from manuscripts.iiif.coordinates import in_full_image, on_canvas, xywh
from manuscripts.iiif.image_requests import region_url
from manuscripts.iiif.values import web_link
from manuscripts.images import DISPLAY_SIDE
from manuscripts.store.records import Page


def public_url(address: str | None) -> str | None:
    link = web_link((address or "").replace(" ", "%20"))
    return re.sub(r"(?<=://)[^/?#]*@", "", link, count=1) if link else None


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
