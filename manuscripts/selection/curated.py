"""A page as its analysis and the curators' decisions leave it: its kind, its pictures, and the crop that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import SHOWY, Analysis, Kind
from manuscripts.domain.decisions import EDITS, Action, Decision, Decisions
from manuscripts.domain.pictures import INITIAL, SLIVER, Framing, Origin, PictureRecord
from manuscripts.selection.choose import Candidate

MERIT_OF_A_MISSED_PICTURE = 0.5  # The model's own would put the page last.


def framing_of(picture: PictureRecord) -> Framing:
    return Framing(picture.page_id, picture.box, picture.rotation, picture.alt_text, picture.id)


@dataclass(frozen=True)
class CuratedPage(Candidate):
    pictures: tuple[PictureRecord, ...]  # rejected and hidden ones too
    framing: Framing
    redrawn: bool
    may_crop: bool  # False if a curator has said how it is shown

    @property
    def shown(self) -> PictureRecord | None:
        return next((one for one in self.pictures if one.id == self.framing.picture_id), None)

    @property
    def glimpse(self) -> Framing:
        """After the cover, a page that has only initials is shown by the best of them."""
        initial = next((one for one in self.pictures if one.listed), None)
        is_left_to_us = self.framing.picture_id is None and self.may_crop
        return framing_of(initial) if initial and is_left_to_us and initial.type == INITIAL else self.framing


class _Subject:
    """The decisions on one picture. A page's first picture also takes those made while the page had none."""

    def __init__(self, decided: Decisions, page_id: int, picture_id: int | None, is_first: bool = False) -> None:
        self.decided, self.page_id, self.picture_id, self.is_first = decided, page_id, picture_id, is_first

    def entry(self, action: Action) -> Decision | None:
        own = self.decided.about(action, self.page_id, self.picture_id)
        inherits = self.is_first and action in (Action.REDRAW, Action.ALT_TEXT)
        return own or (self.decided.about(action, self.page_id) if inherits else None)

    def value(self, action: Action) -> Any:
        return entry.value if (entry := self.entry(action)) else None

    @property
    def drawing(self) -> Decision | None:
        return self.entry(Action.REDRAW) or self.entry(Action.ADD)


def _fits(picture: PictureRecord, kind: Kind) -> bool:
    return kind in SHOWY if picture.type == INITIAL else kind == Kind.PICTURE


def _decided(record: PictureRecord, subject: _Subject, kind: Kind, corrected: bool) -> PictureRecord | None:
    """None if it is no picture of the page as things stand."""
    if subject.page_id not in subject.decided.pages:  # as nearly every page is
        return record if record.origin == Origin.FOUND and _fits(record, kind) else None
    drawing, hidden = subject.drawing, bool(subject.entry(Action.HIDE))
    picture = replace(
        record,
        box=Box(*drawing.value) if drawing else record.box,
        type=subject.value(Action.KIND) or record.type,
        rotation=subject.value(Action.TURN) or 0,
        alt_text=subject.value(Action.ALT_TEXT),
        by_hand=bool(drawing),
        rejected=bool(subject.entry(Action.REJECT)),
        hidden=hidden,
    )
    if subject.entry(Action.ADD) or (record.origin != Origin.DRAWN and any(map(subject.entry, {*EDITS, Action.PIN}))):
        stands = not corrected or _fits(picture, kind)
    else:
        stands = record.origin == Origin.FOUND and _fits(picture, kind)
    return picture if stands or hidden else None


def _as_corrected(analysis: Analysis, kind: Kind, main: PictureRecord | None) -> Analysis:
    """A page with a picture is compared with others by that picture."""
    parts = analysis.parts
    if kind != analysis.kind:
        parts = replace(parts, **{one: float(kind == one) for one in ("picture", "decorated", "text", "binding")})
        parts = replace(parts, merit=MERIT_OF_A_MISSED_PICTURE * bool(main), certainty=float(bool(main)))
    if main and (main.rank or kind != analysis.kind):
        parts = replace(parts, area=main.box.area, certainty=main.score)
    return replace(analysis, kind=kind, parts=parts, embedding=(main and main.embedding) or analysis.embedding)


def curated(page_id: int, analysis: Analysis, records: Sequence[PictureRecord], decided: Decisions) -> CuratedPage:
    """`records` are the page's, by rank."""
    page = _Subject(decided, page_id, None)
    corrected = page.value(Action.KIND)
    kind = Kind(corrected or analysis.kind)
    first = next((one for one in records if one.origin == Origin.FOUND and one.type != INITIAL), None)
    subjects = {one.id: _Subject(decided, page_id, one.id, one is first and kind == Kind.PICTURE) for one in records}
    pictures = [picture for one in records if (picture := _decided(one, subjects[one.id], kind, bool(corrected)))]
    # A box that a curator drew takes in the model's pieces of the same picture.
    drawn = [one.box for one in pictures if one.by_hand and one.type != INITIAL and not one.rejected]
    pictures = [
        one
        for one in pictures
        if one.hidden
        or any(map(subjects[one.id].entry, {*EDITS, Action.PIN, Action.ADD}))
        or not any(map(one.box.lies_mostly_in, drawn))
    ]
    live = [one for one in pictures if not one.rejected]
    main = next((one for one in live if one.type != INITIAL), None)
    if analysis.judged and (kind == Kind.PICTURE or not corrected):
        plain = Kind.DECORATED if live else Kind.TEXT if kind == Kind.PICTURE else kind
        kind = Kind.PICTURE if main else plain

    shown = next((one for one in live if one.id == decided.pinned_picture), main)
    subject = subjects[shown.id] if shown else page
    if shown:
        framing = framing_of(shown)
    else:
        leaf = WHOLE if analysis.kind == Kind.PICTURE and analysis.judged else analysis.crop
        framing = Framing(page_id, Box(*page.value(Action.REDRAW) or leaf), 0, page.value(Action.ALT_TEXT))
    as_found = shown and shown is main and not (shown.rank or shown.by_hand or shown.id == decided.pinned_picture)
    if decided.shows_whole_page(subject.drawing) or (as_found and analysis.parts.squareness < SLIVER):
        framing = framing._replace(box=WHOLE)

    hidden = [one.box for one in (*records, *pictures) if subjects[one.id].entry(Action.HIDE)]
    on_view = page_id not in decided.excluded and page_id not in decided.wholly_hidden
    listed = tuple(
        replace(one, listed=on_view and not one.rejected and not any(one.box.intersection(box).area for box in hidden))
        for one in pictures
    )
    redrawn, may_crop = (
        bool(subject.entry(Action.REDRAW)),
        not (subject.drawing or decided.uncropped or framing.alt_text),
    )
    return CuratedPage(page_id, _as_corrected(analysis, kind, main), listed, framing, redrawn, may_crop)
