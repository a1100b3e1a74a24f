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
TURN_IN_URL = re.compile(r"/(![^/]*|90|180|270)/\w+\.\w+$")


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
    format: str = "jpg"  # Only a static one, at level 0, may lack that.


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
    media_type: str | None = None  # of one without a service

    @property
    def address(self) -> str | None:
        return self.service.id if self.service else self.url

    @property
    def is_altered_in_its_url(self) -> bool:
        """So that the URL gives the page already mirrored or turned."""
        return bool(self.service and (self.rotation or self.mirrored) and self.url and TURN_IN_URL.search(self.url))

    @property
    def key(self) -> str:
        """What makes this the same page on the next ingest."""
        if self.file:
            return f"{self.file.digest}#{self.file.frame}"
        origin = (self.address or "").rstrip("/").removeprefix("https://").removeprefix("http://")
        return json.dumps([origin, self.region, self.mirrored, self.rotation])

    def to_json(self) -> dict[str, Any]:
        saved = {name: value for name, value in asdict(self).items() if value}
        if self.service and self.service.format == "jpg":  # so that a page stored without it has not changed
            del saved["service"]["format"]
        return saved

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
    behavior: tuple[str, ...] = ()  # such as "non-paged"
    alternatives: tuple[tuple[str, PageImage], ...] = ()  # to the main image, each with its label

    @property
    def main_image(self) -> PageImage | None:
        """The image that covers most of the canvas, or of equals the first."""
        return None if self.placeholder else max(self.images, key=lambda image: image.placement.area, default=None)


@dataclass(frozen=True)
class CanvasExtras:
    """What a canvas holds beyond the image that is analysed. It is only carried over to our manifest."""

    behavior: tuple[str, ...] = ()
    under: tuple[PageImage, ...] = ()  # painted before the main image
    over: tuple[PageImage, ...] = ()
    alternatives: tuple[tuple[str, PageImage], ...] = ()

    @staticmethod
    def of(page: PageDescription) -> "CanvasExtras":
        if (main := page.main_image) is None:
            return CanvasExtras(page.behavior)
        place = page.images.index(main)
        return CanvasExtras(page.behavior, page.images[:place], page.images[place + 1 :], page.alternatives)

    def to_json(self) -> dict[str, Any] | None:
        images = {name: [image.to_json() for image in getattr(self, name)] for name in ("under", "over")}
        alternatives = [(label, image.to_json()) for label, image in self.alternatives]
        return None if self == CanvasExtras() else images | {"behavior": self.behavior, "alternatives": alternatives}

    @staticmethod
    def from_json(saved: dict[str, Any] | None) -> "CanvasExtras":
        if saved is None:
            return CanvasExtras()
        under, over = (tuple(map(PageImage.from_json, saved[name])) for name in ("under", "over"))
        alternatives = tuple((label, PageImage.from_json(image)) for label, image in saved["alternatives"])
        return CanvasExtras(tuple(saved["behavior"]), under, over, alternatives)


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
    behavior: list[str] = field(default_factory=list)  # such as "paged"
    renderings: list[dict[str, str | None]] = field(default_factory=list)  # label, url, format
    date: str | None = None
    record_url: str | None = None  # in the library's catalogue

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
    in_full: dict[str, Any] | None = None  # if the collection holds the document itself


@dataclass(frozen=True)
class CollectionDescription:
    label: str | None
    members: list[Member]
    next_page: str | None = None
    is_pointer: bool = False  # no collection, but an annotation that names a manifest
    summary: str | None = None


@dataclass(frozen=True)
class RawDocument:
    """A manifest or a collection as it came, with what a conditional request needs."""

    body: bytes
    url: str | None = None  # after any redirects
    etag: str | None = None
    modified: str | None = None
