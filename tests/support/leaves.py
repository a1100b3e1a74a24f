"""Tiny numbered leaves that are known by their colour, and a source that rearranges them."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageStat

from tests.support import documents

SHADES, STEP, DARKEST = 6, 30, 50


@cache
def leaf(number, photograph=0):
    """Its colour gives its number. Each photograph of it has other fine detail."""
    colour = [DARKEST + STEP * (number // SHADES**place % SHADES) for place in range(3)]
    detail = np.random.default_rng([number, photograph]).permutation(np.resize([-30, 30], 32 * 24)).reshape(32, 24, 1)
    return Image.fromarray((detail + colour).astype(np.uint8)).resize((96, 128), Image.Resampling.NEAREST)


def number_of(image):
    image = Image.open(io.BytesIO(image)) if isinstance(image, bytes) else image
    return sum(round((mean - DARKEST) / STEP) * SHADES**place for place, mean in enumerate(ImageStat.Stat(image).mean))


def publish(server, leaves, path="/book", by_position=False, prefix="", photographs=None, labels=None, **more):
    """A manifest of numbered leaves. Their addresses and canvases are named after them, or after their places."""
    canvases = []
    for place, number in enumerate(leaves, 1):
        photograph = (photographs or {}).get(number, 0)
        name = f"{prefix}place{place}" if by_position else f"{prefix}leaf{number}.{photograph}"
        server.images[name] = leaf(number, photograph)
        label, canvas_id = labels[place - 1] if labels else str(place), f"{server.url}/canvas/{name}"
        canvases.append(documents.canvas(server.body(name), label=label, id=canvas_id))
    return server.publish(path, documents.manifest(*canvases, **{"id": server.url + path} | more))


def public_leaves(site, book_id):
    """By the stored images that patrons can fetch; None if the book is not public."""
    if (record := site.get(f"/api/books/{book_id}")).status_code == 404:
        return None
    images = (site.get(f"{page['url']}/page.jpg") for page in record.json["pages"])
    return [number_of(image.data) for image in images if image.status_code == 200]


def linked_leaves(site, server, book_id):
    """Those at the holder's addresses to which our zoom viewer or our manifest leads."""
    pages = site.get(f"/api/books/{book_id}").json.get("pages", [])
    screens = "".join(site.get(page["url"]).text for page in pages) + site.get(f"/books/{book_id}/manifest.json").text
    return sorted(number_of(image) for name, image in server.images.items() if f"/image/{name}/" in screens)
