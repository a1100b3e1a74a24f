"""What a curator can correct on a page: its pictures, its crop and its kind."""

from typing import Any

from cropping.boxes import Box
from manuscripts.curation.recording import NothingToReverse, Recording
from manuscripts.domain.analysis import Kind
from manuscripts.domain.decisions import Action
from manuscripts.domain.errors import BadQuery, FrontispieceError, found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL, PICTURE_TYPES, PictureRecord
from manuscripts.domain.text import storable
from manuscripts.store.picture_records import add_drawn_picture

SMALLEST_CROP = 0.02


LONGEST_ALT_TEXT = 500


def check_box(box: Box) -> None:
    if not (all(0 <= edge <= 1 for edge in box) and min(box.width, box.height) > SMALLEST_CROP - 1e-6):
        raise BadQuery(
            "A crop lies within the page, with its left edge before its right and its top above its bottom, "
            f"and takes at least {SMALLEST_CROP:.0%} of each side."
        )


def _checked(page: Page, box: Box | None) -> list[float] | None:
    if page.analysis is None:
        raise FrontispieceError(f"{page.name} has no image to crop: its status is '{page.status}'.")
    if box:
        check_box(box)
    return list(box.rounded()) if box else None


class PictureEdits(Recording):
    def _edit(self, action: Action, page: Page, picture: PictureRecord | None, value: Any) -> None:
        """Without a picture, it is the one by which the page is shown, or else the page itself."""
        picture = picture or self.shown_picture(page)
        if picture and not (value or picture.rank) and picture.type != INITIAL:
            self._decide(action, page)  # It may have this from when the page had no picture.
        self._decide(action, page, value, picture=picture)

    def redraw(self, page: Page, picture: PictureRecord | None, box: Box | None) -> None:
        self._edit(Action.REDRAW, page, picture, _checked(page, box))

    def set_alt_text(self, page: Page, picture: PictureRecord | None, alt_text: str) -> None:
        text = " ".join(storable(alt_text).split())
        if len(text) > LONGEST_ALT_TEXT:
            raise FrontispieceError(f"The alt text has {len(text):,} characters; the limit is {LONGEST_ALT_TEXT}.")
        self._edit(Action.ALT_TEXT, page, picture, text or None)

    def add_picture(self, page: Page, box: Box) -> PictureRecord:
        edges = _checked(page, box)
        if same := next((one for one in self.pictures_on(page) if list(one.box) == edges and not one.rejected), None):
            return same
        if (corrected := self.decided.about(Action.KIND, page.id)) and corrected.value != Kind.PICTURE:
            self._decide(Action.KIND, page)
        picture_id = add_drawn_picture(self.connection, page.id, box)
        self._record(Action.ADD, page, edges, picture_id=picture_id)
        return self.picture_with_id(page, picture_id)

    def _meant(self, page: Page, picture: PictureRecord | None) -> PictureRecord:
        return found(picture or self.shown_picture(page), f"{page.name} has no picture. Add one first.")

    def turn(self, page: Page, picture: PictureRecord | None, degrees: int) -> None:
        if degrees % 90:
            raise FrontispieceError("A picture is turned by 0, 90, 180 or 270 degrees, clockwise.")
        self._decide(Action.TURN, page, degrees % 360, picture=self._meant(page, picture))

    def reject(self, page: Page, picture: PictureRecord | None) -> None:
        self._decide(Action.REJECT, page, picture=self._meant(page, picture))

    def restore(self, page: Page, picture: PictureRecord | None) -> None:
        """Without a picture, all that are rejected on the page."""
        if not (rejected := [one for one in ([picture] if picture else self.pictures_on(page)) if one.rejected]):
            raise NothingToReverse(f"No such picture on {page.name} is rejected.")
        for one in rejected:
            self._decide(Action.RESTORE, page, picture=one)

    def set_kind(self, page: Page, picture: PictureRecord | None, kind: str | None) -> None:
        """A page's kind, or a picture's type. None leaves it to the model."""
        allowed = PICTURE_TYPES if picture else tuple(Kind)
        if kind not in (None, *allowed):
            raise FrontispieceError(
                f"The kind of a {'picture' if picture else 'page'} is one of: {', '.join(allowed)}."
            )
        if page.analysis is None:
            raise FrontispieceError(f"{page.name} has no kind to correct: its status is '{page.status}'.")
        self._decide(Action.KIND, page, kind, picture=picture)
        has_one = any(one.type != INITIAL and not one.rejected for one in self.pictures_on(page))
        if kind == Kind.PICTURE and not (picture or has_one):
            drawn = self.decided.about(Action.REDRAW, page.id)
            self.add_picture(page, Box(*drawn.value) if drawn else page.analysis.crop)
