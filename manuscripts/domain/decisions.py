"""What a log of decisions amounts to. It is replayed without the undone entries, so any one can be undone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from cropping.boxes import WHOLE, Box
from manuscripts.domain.text import counted, page_name


class Action(StrEnum):
    PIN = "pin"
    UNPIN = "unpin"
    ORDER = "order"  # value: page ids
    ARRANGE = "arrange"  # value: the ids of the pages that follow the cover, whichever that is
    EXCLUDE = "exclude"
    INCLUDE = "include"
    REDRAW = "redraw"  # value: a box, or None for the model's
    UNCROP = "uncrop"  # value: whether to show whole pages
    ALT_TEXT = "alt text"  # value: the text, or None
    HIDE = "hide"  # value, for a page: the book's listing then
    SHOW = "show"
    RELEASE = "release"  # shows a book although its source restricts access
    VOUCH = "vouch"  # shows a book although it is not known whether its source restricts access
    CLEAR = "clear"  # value: withheld `pages` that may be shown, and the book's `listing` then


# A decision replaces the last one on its topic and page.
TOPICS = {
    Action.UNPIN: Action.PIN,
    Action.INCLUDE: Action.EXCLUDE,
    Action.SHOW: Action.HIDE,
    Action.RELEASE: Action.HIDE,
    Action.VOUCH: Action.HIDE,
    Action.ARRANGE: Action.ORDER,
}
REVERSALS = {Action.UNPIN, Action.INCLUDE, Action.SHOW}
ORDERS = {Action.ORDER, Action.ARRANGE}
VALUED = {*ORDERS, Action.REDRAW, Action.UNCROP, Action.ALT_TEXT}  # without a value, each is a reversal


@dataclass(frozen=True)
class Decision:
    id: int
    book_id: str
    page_id: int | None
    action: Action
    value: Any
    standing: bool
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    book_label: str
    page_index: int | None
    page_label: str | None
    context: dict[str, Any] | None = None
    order: tuple[str, ...] = ()  # the names of `pages`, where the log needs them

    @property
    def pages(self) -> list[int]:
        return list(self.value) if self.action in ORDERS else [self.page_id] if self.page_id else []

    @property
    def listing(self) -> int:
        """The book's, when a page was hidden. Format 1 did not record it, so there it is taken to be the first."""
        return 1 if self.value is None else int(self.value)

    @property
    def summary(self) -> str:
        page, order = page_name(self.page_label, self.page_index), ", ".join(self.order)
        cleared = counted(len(self.value["pages"]), "withheld page") if self.action == Action.CLEAR else ""
        subject = page if self.page_id else "the book"
        return {
            Action.PIN: f"Pinned {page} as the cover",
            Action.UNPIN: "Unpinned the cover",
            Action.ORDER: f"Fixed the cover and the order: {order}"
            if self.value
            else "Went back to the automatic order",
            Action.ARRANGE: f"Ordered the pages after the cover: {order}",
            Action.EXCLUDE: f"Excluded {page}",
            Action.INCLUDE: f"Included {page} again",
            Action.REDRAW: f"{'Redrew the' if self.value else 'Went back to the automatic'} crop of {page}",
            Action.UNCROP: f"Showed the book {'uncropped' if self.value else 'cropped'}",
            Action.ALT_TEXT: f"Described {page} as “{self.value}”" if self.value else f"Removed the alt text of {page}",
            Action.HIDE: f"Hid {subject}",
            Action.SHOW: f"Showed {subject}",
            Action.RELEASE: "Released the book, although its source restricts access",
            Action.VOUCH: "Showed the book, without knowing whether its source restricts access",
            Action.CLEAR: f"Showed {f'{page}, which was withheld' if self.page_id else cleared}",
        }[self.action]


def standing(log: Iterable[Decision]) -> list[Decision]:
    """The entries that still hold, from a book's log in order."""
    holding: dict[tuple[Action, int | None], Decision] = {}
    for entry in log:
        if entry.undone_at:
            continue
        pin = holding.get((Action.PIN, None))
        if pin and (
            (entry.action == Action.EXCLUDE and entry.page_id == pin.page_id)
            or (entry.action == Action.ORDER and entry.pages and entry.pages[0] != pin.page_id)
        ):
            del holding[Action.PIN, None]
        for page_id in entry.pages if entry.action in (Action.PIN, *ORDERS) else ():
            holding.pop((Action.EXCLUDE, page_id), None)
        topic = TOPICS.get(entry.action, entry.action)
        key = topic, None if topic == Action.PIN else entry.id if topic == Action.CLEAR else entry.page_id
        holding.pop(key, None)
        if entry.action not in REVERSALS and (entry.value or entry.action not in VALUED):
            holding[key] = entry
    return list(holding.values())


class Decisions:
    """Those that stand for one book."""

    def __init__(self, entries: list[Decision], hidden: frozenset[int]) -> None:
        def by_page(action: Action) -> dict[Any, Decision]:
            return {entry.page_id: entry for entry in entries if entry.action == action}

        self.hidden = hidden
        self.hidden_by_hand = frozenset(by_page(Action.HIDE)) - {None}
        self.book_hidden = None in by_page(Action.HIDE)
        self.pinned: int | None = next(iter(by_page(Action.PIN)), None)
        self.order = [page_id for entry in by_page(Action.ORDER).values() for page_id in entry.pages]
        self.after_cover = [page_id for entry in by_page(Action.ARRANGE).values() for page_id in entry.pages]
        self.excluded: frozenset[int] = frozenset(by_page(Action.EXCLUDE))
        self.alt_texts: dict[int, str] = {page_id: entry.value for page_id, entry in by_page(Action.ALT_TEXT).items()}
        self.redrawn: dict[int, Decision] = by_page(Action.REDRAW)
        self.uncropped = by_page(Action.UNCROP).get(None)
        self.pages = sorted({page_id for entry in entries for page_id in entry.pages})

    @property
    def wanted(self) -> list[int]:
        """The pages that lead the selection, the cover first. None, if nobody has fixed the cover."""
        return list(dict.fromkeys([self.pinned, *self.order] if self.pinned else self.order))

    @property
    def barred(self) -> frozenset[int]:
        return self.excluded | self.hidden

    @property
    def meaning(self) -> tuple[object, ...]:
        """Equal for two sets of decisions that have the same effect."""
        crops = {page_id: (entry.value, self.shown_box(page_id, WHOLE)) for page_id, entry in self.redrawn.items()}
        chosen = self.pinned, self.order, self.after_cover, self.excluded
        return chosen, crops, bool(self.uncropped), self.alt_texts, self.hidden_by_hand, self.book_hidden

    def picture_box(self, page_id: int, found: Box) -> Box:
        return Box(*self.redrawn[page_id].value) if page_id in self.redrawn else found

    def shown_box(self, page_id: int, found: Box) -> Box:
        """Of a redrawn crop and an uncropped book, the later decision wins."""
        redrawn = self.redrawn.get(page_id)
        if self.uncropped and not (redrawn and redrawn.id > self.uncropped.id):
            return WHOLE
        return self.picture_box(page_id, found)
