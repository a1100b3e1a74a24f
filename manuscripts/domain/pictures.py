"""The parts of pages that are shown."""

from dataclasses import dataclass

from cropping.boxes import Box
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import page_name


@dataclass(frozen=True)
class PageCrop:
    """A part of a page, ready to be shown."""

    box: Box
    working_size: Size
    book_id: str
    page_id: int
    index: int
    label: str | None
    image_key: str
    sharp: bool  # whether it is stored at display size
    alt_text: str | None
    own_terms: Terms

    @property
    def name(self) -> str:
        return page_name(self.label, self.index)

    @property
    def look(self) -> tuple[object, ...]:
        """Whatever changes its pixels."""
        return self.image_key, self.box, self.sharp

    @property
    def aspect(self) -> float:
        return self.box.width * self.working_size[0] / (self.box.height * self.working_size[1])
