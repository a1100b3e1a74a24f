"""What a log of decisions amounts to. It is replayed without the undone entries, so any one can be undone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from manuscripts.domain.provenance.facts import FIELDS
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
    ADD = "add picture"  # value: its box
    TURN = "turn"  # value: degrees clockwise
    REJECT = "reject"
    RESTORE = "restore"
    KIND = "kind"  # value: a page's kind or a picture's type, or None for the model's
    CLEAR = "clear"  # value: withheld `pages` that may be shown, and the book's `listing` then
    TITLE = "title"  # value of these: {"text": ...}, or None for what the source or a list says
    RECORD_ID = "record_id"
    SHELFMARK = "shelfmark"
    DATE = "date"
    CREDIT = "credit"
    RIGHTS = "rights"
    RECORD_URL = "record_url"


# A decision replaces the last one on its topic, page and picture.
TOPICS = {
    Action.UNPIN: Action.PIN,
    Action.INCLUDE: Action.EXCLUDE,
    Action.RESTORE: Action.REJECT,
    Action.SHOW: Action.HIDE,
    Action.RELEASE: Action.HIDE,
    Action.VOUCH: Action.HIDE,
    Action.ARRANGE: Action.ORDER,
}
REVERSALS = {Action.UNPIN, Action.INCLUDE, Action.RESTORE, Action.SHOW}
ORDERS = {Action.ORDER, Action.ARRANGE}
EDITS = {Action.REDRAW, Action.ALT_TEXT, Action.TURN, Action.KIND}
DESCRIBING = set(map(Action, FIELDS))
VALUED = {*ORDERS, *EDITS, *DESCRIBING, Action.UNCROP}  # without a value, each is a reversal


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
    picture_id: int | None = None
    batch: int | None = None  # the first of those that were made with it, on other books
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
        if name := FIELDS.get(self.action):
            if self.value is None:
                return f"Left the {name} to the source"
            return f"Set the {name} to “{self.value['text']}”" if self.value["text"] else f"Cleared the {name}"
        page, order = page_name(self.page_label, self.page_index), ", ".join(self.order)
        cleared = counted(len(self.value["pages"]), "withheld page") if self.action == Action.CLEAR else ""
        subject = f"picture {self.picture_id} on {page}" if self.picture_id else page if self.page_id else "the book"
        return {
            Action.PIN: f"Pinned {subject} as the cover",
            Action.UNPIN: "Unpinned the cover",
            Action.ORDER: f"Fixed the cover and the order: {order}"
            if self.value
            else "Went back to the automatic order",
            Action.ARRANGE: f"Ordered the pages after the cover: {order}",
            Action.EXCLUDE: f"Excluded {page}",
            Action.INCLUDE: f"Included {page} again",
            Action.REDRAW: f"{'Redrew the' if self.value else 'Went back to the automatic'} crop of {subject}",
            Action.UNCROP: f"Showed the book {'uncropped' if self.value else 'cropped'}",
            Action.ALT_TEXT: f"Described {subject} as “{self.value}”"
            if self.value
            else f"Removed the alt text of {subject}",
            Action.ADD: f"Added {subject}",
            Action.TURN: f"Turned {subject} by {self.value}°" if self.value else f"Turned {subject} back",
            Action.REJECT: f"Rejected {subject}",
            Action.RESTORE: f"Restored {subject}",
            Action.KIND: f"Marked {subject} as “{self.value}”"
            if self.value
            else f"Left the kind of {subject} to the model",
            Action.HIDE: f"Hid {subject}",
            Action.SHOW: f"Showed {subject}",
            Action.RELEASE: "Released the book, although its source restricts access",
            Action.VOUCH: "Showed the book, without knowing whether its source restricts access",
            Action.CLEAR: f"Showed {f'{page}, which was withheld' if self.page_id else cleared}",
        }[self.action]


def _cancels(entry: Decision, pin: Decision) -> bool:
    return (
        (entry.action == Action.EXCLUDE and entry.page_id == pin.page_id)
        or (entry.action == Action.REJECT and entry.picture_id == pin.picture_id)
        or (entry.action == Action.ORDER and entry.pages[:1] not in ([], [pin.page_id]))
    )


def standing(log: Iterable[Decision]) -> list[Decision]:
    """The entries that still hold, from a book's log in order."""
    holding: dict[tuple[Action, int | None, int | None], Decision] = {}
    the_pin = Action.PIN, None, None
    for entry in log:
        if entry.undone_at:
            continue
        if the_pin in holding and _cancels(entry, holding[the_pin]):
            del holding[the_pin]
        for page_id in entry.pages if entry.action in (Action.PIN, *ORDERS) else ():
            holding.pop((Action.EXCLUDE, page_id, None), None)
            holding.pop((Action.REJECT, page_id, entry.picture_id), None)
        topic = TOPICS.get(entry.action, entry.action)
        key = the_pin if topic == Action.PIN else (topic, entry.page_id, entry.picture_id)
        key = (topic, entry.id, None) if topic == Action.CLEAR else key
        holding.pop(key, None)
        if entry.action not in REVERSALS and (entry.value or entry.action not in VALUED):
            holding[key] = entry
    return list(holding.values())


class Decisions:
    """Those that stand for one book.

    `hidden` are the pages whose image patrons may not see. `wholly_hidden` are those of them, by default all, that are
    hidden for more than a hidden picture, so that their other pictures are too.
    """

    def __init__(
        self, entries: list[Decision], hidden: frozenset[int], wholly_hidden: frozenset[int] | None = None
    ) -> None:
        def by_page(action: Action) -> dict[Any, Decision]:
            return {entry.page_id: entry for entry in entries if entry.action == action}

        self.hidden, self.wholly_hidden = hidden, hidden if wholly_hidden is None else wholly_hidden
        self.by_subject = {(entry.action, entry.page_id, entry.picture_id): entry for entry in entries}
        self.with_something_hidden = frozenset(by_page(Action.HIDE)) - {None}
        self.hidden_by_hand = frozenset(one for one in self.with_something_hidden if self.about(Action.HIDE, one))
        self.book_hidden = None in by_page(Action.HIDE)
        pin = next(iter(by_page(Action.PIN).values()), None)
        self.pinned, self.pinned_picture = (pin.page_id, pin.picture_id) if pin else (None, None)
        self.order = [page_id for entry in by_page(Action.ORDER).values() for page_id in entry.pages]
        self.after_cover = [page_id for entry in by_page(Action.ARRANGE).values() for page_id in entry.pages]
        self.excluded: frozenset[int] = frozenset(by_page(Action.EXCLUDE))
        self.uncropped = by_page(Action.UNCROP).get(None)
        self.pages = sorted({page_id for entry in entries for page_id in entry.pages})

    def about(self, action: Action, page_id: int, picture_id: int | None = None) -> Decision | None:
        return self.by_subject.get((action, page_id, picture_id))

    @property
    def edited_fields(self) -> set[str]:
        return {action for action, _, _ in self.by_subject if action in DESCRIBING}

    @property
    def wanted(self) -> list[int]:
        """The pages that lead the selection, the cover first. None, if nobody has fixed the cover."""
        return list(dict.fromkeys([self.pinned, *self.order] if self.pinned else self.order))

    @property
    def barred(self) -> frozenset[int]:
        return self.excluded | self.hidden

    def shows_whole_page(self, drawing: Decision | None) -> bool:
        """Of a drawn box and an uncropped book, the later decision wins."""
        return bool(self.uncropped and not (drawing and drawing.id > self.uncropped.id))

    @property
    def meaning(self) -> dict[object, object]:
        """Equal for two sets of decisions that have the same effect."""
        return {
            subject: (
                entry.value if entry.action != Action.HIDE else None,
                entry.action == Action.REDRAW and self.shows_whole_page(entry),
            )
            for subject, entry in self.by_subject.items()
            if entry.action not in (Action.RELEASE, Action.VOUCH, Action.CLEAR)
        }
