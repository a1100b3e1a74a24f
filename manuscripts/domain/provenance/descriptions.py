"""A book as its source describes it, whether that is a manifest or a folder."""

import json
import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from cropping.boxes import WHOLE, Box
from manuscripts.domain.provenance.rights import Terms, is_only_a_rights_link

Size = tuple[int, int]

LICENCE_LABEL = re.compile(
    r"licen[cs]e|lizenz|licentie|licen[cz]i?a|droits|(access |usage )?rights( and use|/licen[cs]e)?|terms of use"
    r"|(full )?conditions of use",
    re.IGNORECASE,
)


class SizeLimits(NamedTuple):
    """The most that an image service sends at once."""

    width: int | None = None
    height: int | None = None
    area: int | None = None


@dataclass(frozen=True)
class Service:
    """A IIIF image service. `id` is exactly as published; what the manifest leaves unsaid is None."""

    id: str
    version: int | None = None
    level: int | None = None


@dataclass(frozen=True)
class LocalFile:
    path: str
    digest: str
    stamp: str  # size and time of change, to know an unchanged file without reading it
    frame: int = 0


@dataclass(frozen=True)
class PageImage:
    """Where a page's pixels come from. The page is `region` of the image, mirrored and then turned."""

    url: str | None = None
    service: Service | None = None
    file: LocalFile | None = None
    declared_size: Size | None = None  # a hint: it may be a preview's
    region: str | None = None  # in the Image API's syntax
    mirrored: bool = False
    rotation: int = 0
    placement: Box = WHOLE  # where on its canvas the page is painted
    needs_login: bool = False
    private: bool = False  # its address holds a password or a key

    @property
    def address(self) -> str | None:
        return self.service.id if self.service else self.url

    @property
    def key(self) -> str:
        """What makes this the same page on the next ingest."""
        if self.file:
            return f"{self.file.digest}#{self.file.frame}"
        origin = (self.address or "").rstrip("/").removeprefix("https://").removeprefix("http://")
        return json.dumps([origin, self.region, self.mirrored, self.rotation])

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "PageImage":
        nested: dict[str, Any] = {
            "service": Service(**saved["service"]) if "service" in saved else None,
            "file": LocalFile(**saved["file"]) if "file" in saved else None,
            "declared_size": tuple(saved["declared_size"]) if "declared_size" in saved else None,
            "placement": Box(*saved["placement"]),
        }
        return PageImage(**saved | nested)


@dataclass(frozen=True)
class PageDescription:
    label: str | None
    images: tuple[PageImage, ...] = ()
    canvas_id: str | None = None
    canvas_size: Size | None = None
    placeholder: bool = False  # the image only says that there is audio or video
    terms: Terms = field(default_factory=Terms)  # what the canvas and its image state for themselves

    @property
    def main_image(self) -> PageImage | None:
        """The image that covers most of the canvas, or of equals the first."""
        return None if self.placeholder else max(self.images, key=lambda image: image.placement.area, default=None)


@dataclass(frozen=True)
class About:
    """Descriptive fields. Values may hold the source's HTML, so a page must sanitise them."""

    summary: str | None = None
    metadata: list[dict[str, str]] = field(default_factory=list)  # label, value
    required_statement: dict[str, str] | None = None  # label, value
    rights: str | None = None
    providers: list[dict[str, str | None]] = field(default_factory=list)  # label, homepage, logo
    homepages: list[dict[str, str | None]] = field(default_factory=list)  # label, url
    ranges: list[dict[str, Any]] = field(default_factory=list)  # label, depth, pages
    viewing_direction: str = "left-to-right"

    @cached_property
    def terms(self) -> Terms:
        licences = [entry["value"] for entry in self.metadata if LICENCE_LABEL.fullmatch(entry["label"])]
        return Terms(
            self.rights,
            tuple(dict.fromkeys(text for text in licences if not (self.rights and is_only_a_rights_link(text)))),
            (self.required_statement["value"],) if self.required_statement else (),
        )


@dataclass(frozen=True)
class BookDescription:
    label: str | None
    pages: list[PageDescription]
    about: About = field(default_factory=About)
    manifest_id: str | None = None
    access_controlled: bool = False
    other_labels: tuple[str, ...] = ()  # these two are in every language given, for searching
    other_texts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Member:
    type: str  # "manifest" or "collection"
    id: str
    label: str | None


@dataclass(frozen=True)
class CollectionDescription:
    label: str | None
    members: list[Member]
    next_page: str | None = None
    is_pointer: bool = False  # no collection, but an annotation that names a manifest
