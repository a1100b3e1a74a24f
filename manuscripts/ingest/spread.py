"""The few pages from which a book gets a provisional cover, before any book gets the rest of its pages."""

from manuscripts.store.pages import UnfinishedPage

SPREAD = 12
SHORT = 16  # So few are not worth splitting.


def spread_of(unfinished: list[UnfinishedPage], has_cover: bool) -> list[UnfinishedPage]:
    """Evenly spaced, and odd and even in turn, since a book may have nothing on its versos."""
    count = len(unfinished)
    if count <= SHORT or any(page.refusals for page in unfinished):  # Those wait for all else anyway.
        return unfinished
    middles = [] if has_cover else [(2 * step + 1) * count // (2 * SPREAD) for step in range(SPREAD)]
    places = {min(count - 1, middle + (middle + step) % 2) for step, middle in enumerate(middles)}
    return [unfinished[place] for place in sorted(places)]
