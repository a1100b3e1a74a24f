"""Following a curator's page when its image gets a new address, or its file is saved again."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from sqlalchemy import Connection

from manuscripts.images import decode
from manuscripts.selection.likeness import cosines, sameness, vectors_of
from manuscripts.store.page_results import hand_over
from manuscripts.store.pages import departed_pages, pages_of, working_image
from manuscripts.store.records import Page
from manuscripts.store.staff.decisions import decisions_on, pages_ever_decided

SAME_SCAN = 0.9  # correlation of fine detail
SAME_LEAF = 0.95  # sameness of embeddings, which needs the same label as well


def follow_decided_pages(connection: Connection, book_id: str) -> None:
    """Each decided page that left the source takes over the new page that shows the same thing, if one does."""
    departed = departed_pages(connection, decisions_on(connection, book_id).pages)
    if not departed:
        return
    taken = pages_ever_decided(connection, book_id)
    current = pages_of(connection, book_id)
    detail = cache(partial(_detail, connection))
    for page in departed:
        newcomers = [other for other in current if other.id > (page.left_after or 0) and other.id not in taken]
        if successor := _successor(page, newcomers, detail):
            hand_over(connection, successor.id, page.id)
            taken.add(successor.id)


def _successor(page: Page, newcomers: list[Page], detail: Callable[[int], NDArray[np.float32]]) -> Page | None:
    namesakes = [other for other in newcomers if page.label and other.label == page.label]
    if page.analysis is None:
        return namesakes[0] if len(namesakes) == 1 else None
    vectors = {other.id: vectors_of([other.analysis.embedding])[0] for other in newcomers if other.analysis}
    # Embeddings cannot shortlist these: another network may have read the new scan.
    matches = {other_id: float(detail(page.id) @ detail(other_id)) for other_id in vectors}
    if same_scan := [other for other in newcomers if matches.get(other.id, 0) >= SAME_SCAN]:
        return max(same_scan, key=lambda one: (round(matches[one.id], 2), one.label == page.label, matches[one.id]))
    # A new photograph of the leaf. Labels are often mere positions, so it must also be the most alike of all.
    (own,) = vectors_of([page.analysis.embedding])
    nearest = max(vectors, key=lambda other_id: float(cosines(vectors[other_id], own)), default=None)
    if len(namesakes) == 1 and namesakes[0].id == nearest and sameness(vectors[nearest], own) >= SAME_LEAF:
        return namesakes[0]
    return None


def _detail(connection: Connection, page_id: int) -> NDArray[np.float32]:
    image = decode(working_image(connection, page_id) or b"", 256).convert("L").resize((64, 64), Image.Resampling.BOX)
    grey = np.asarray(image, dtype=np.float32)
    # The rim is left out: the edges of the leaf look the same all through a book.
    detail: NDArray[np.float32] = (grey - ndimage.uniform_filter(grey, 7))[8:-8, 8:-8].ravel()
    return detail / np.float32(np.linalg.norm(detail) + 1e-6)
