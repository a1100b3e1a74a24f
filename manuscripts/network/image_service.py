"""Getting a part of an image out of a IIIF image service, whatever its version, level and habits."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.credentials import without_user
from manuscripts.domain.provenance.descriptions import Service, Size
from manuscripts.iiif.image_info import ImageInfo, read_info
from manuscripts.iiif.image_requests import ImageRequest, below, plan_requests, plan_tiles
from manuscripts.imaging.cutting import cut
from manuscripts.network.addresses import host_of
from manuscripts.network.client import Client
from manuscripts.network.replies import StatusError

# Servers answer an unsupported size or quality with any of these.
REFUSALS = {400, 403, 404, 413, 415, 422, 501}
SHAPE_TOLERANCE = 0.08


class Fetched(NamedTuple):
    image: Image.Image
    full_size: Size | None  # None where only the manifest's word for it is known
    info: ImageInfo | None = None  # if info.json was read on the way


@dataclass
class Habit:
    """What has worked on one server."""

    style: tuple[str, str, str] | None = None
    needs_info: bool = False


def _own_address(service: Service, info: ImageInfo) -> Service | None:
    """Where info.json says that its images are, if that is elsewhere: such as a public tier of a restricted image."""
    address = info.id or service.id
    if service.id.startswith("https:"):  # We do not drop TLS on its say-so.
        address = address.replace("http:", "https:", 1)
    elsewhere = address.startswith("http") and address.rstrip("/") != without_user(service.id).rstrip("/")
    return replace(service, id=address) if elsewhere else None


class ImageServices:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.habits: defaultdict[tuple[str, int | None, int | None], Habit] = defaultdict(Habit)
        self._info = lru_cache(maxsize=64)(self._read_info)

    def info(self, service: Service, trusted: Collection[str]) -> ImageInfo:
        return self._info(service, frozenset(trusted))

    def _read_info(self, service: Service, trusted: frozenset[str]) -> ImageInfo:
        info = read_info(self.client.json(below(service, "info.json"), trusted)[0])
        level = service.level if info.level is None else info.level
        return replace(info, version=info.version or service.version, level=level)

    def whole(self, service: Service, declared: Size | None, side: int, trusted: Collection[str]) -> Fetched:
        """In one request where the manifest says enough; else, or after a refusal, by way of info.json."""
        habit = self._habit(service)
        if habit.needs_info or service.level == 0 or not declared or max(declared) < side:
            return self.part(service, lambda size: WHOLE, side, trusted)
        guess, *others = self._plan(service, ImageInfo(declared, service.version, service.level), WHOLE, side)
        try:
            image = self.client.image(guess.url(service), side, trusted)[0]
        except StatusError as refusal:
            # Some servers crash on a request that they do not know, so a 500 counts until one has worked.
            if refusal.status not in {*REFUSALS, 401} and (refusal.status != 500 or habit.style):
                raise
            try:
                return self.part(service, lambda size: WHOLE, side, trusted, (guess, refusal))
            except StatusError as error:
                # Old servers may have no info.json; the other name of the quality is then all there is to try.
                if error.status != 404 or habit.style or not others or others[0].route != "scaled":
                    raise
            guess = others[0]
            image = self.client.image(guess.url(service), side, trusted)[0]
        habit.style = guess.style
        return Fetched(image, None)

    def part(
        self,
        service: Service,
        box_in: Callable[[Size], Box],
        side: int,
        trusted: Collection[str],
        refused: tuple[ImageRequest, StatusError] | None = None,
    ) -> Fetched:
        """`box_in` gives the wanted part once the full image's size is known."""
        info = self.info(service, trusted)
        box, other = box_in(info.size), _own_address(service, info)
        try:
            if refused and refused[1].status == 401:
                raise refused[1]
            return Fetched(self._best(service, info, box, side, trusted, refused), info.size, info)
        except ReadError as error:
            if other is None or error.cause not in (Cause.LOGIN, Cause.RESTRICTED, Cause.NOT_FOUND):
                raise
            try:
                image = self._best(other, info, box, side, trusted, None)
            except ReadError:
                raise error from None
        return Fetched(image, None, info)  # A lower tier's size is not the image's.

    def _best(
        self,
        service: Service,
        info: ImageInfo,
        box: Box,
        side: int,
        trusted: Collection[str],
        refused: tuple[ImageRequest, StatusError] | None,
    ) -> Image.Image:
        habit = self._habit(service)
        first, error_so_far = refused or (None, None)
        last = first
        for request in self._plan(service, info, box, side):
            if first and request.url(service) == first.url(service):
                continue
            # From a live service, 403 means "too large" or "not for you": only a smaller size is worth a try.
            if last and error_so_far and error_so_far.status == 403 and info.level != 0 and request.size >= last.size:
                continue
            try:
                image = self._shown(service, request, box, side, trusted)
            except StatusError as refusal:
                if refusal.status not in REFUSALS:
                    raise
                if refusal.status == 403 and info.needs_login:
                    raise ReadError(Cause.LOGIN, "it is behind a login (HTTP 403)") from refusal
                last, error_so_far = request, refusal
                if box == WHOLE and request.style == habit.style and refusal.status != 400:
                    break  # The server takes such requests, so this image is at fault.
                continue
            if image:
                if box == WHOLE:
                    habit.style = request.style
                    habit.needs_info |= bool(first and (request.size, request.route) != (first.size, first.route))
                return image
        if info.level == 0 and (tiles := plan_tiles(info, box, side)):
            return self._stitched(service, tiles, info.size, box, trusted)
        raise error_so_far or ReadError(Cause.REJECTED, "the server offers no size of this image that we may ask for")

    def _habit(self, service: Service) -> Habit:
        return self.habits[host_of(service.id), service.version, service.level]

    def _plan(self, service: Service, info: ImageInfo, box: Box, side: int) -> list[ImageRequest]:
        requests = plan_requests(info, box, side, self.client.policy.limits(host_of(service.id)).max_side)
        style = self._habit(service).style
        if style is None:
            return requests
        # The spelling and quality that worked go first; so does the route, unless the best size depends on the image.
        route, spelling, quality = style
        order = list(dict.fromkeys((request.route, request.size) for request in requests))
        return sorted(
            requests,
            key=lambda request: (
                request.route == "scaled" != route and box == WHOLE,
                order.index((request.route, request.size)),
                request.quality != quality,
                request.spelling != spelling,
            ),
        )

    def _shown(
        self, service: Service, request: ImageRequest, box: Box, side: int, trusted: Collection[str]
    ) -> Image.Image | None:
        if request.region is None:
            return self.client.image(request.url(service), side, trusted, box)[0]
        image, (width, height) = self.client.image(request.url(service), side, trusted)
        # A server that ignores the region sends the whole page, which must not pass for the crop.
        expected = request.region[3] * width / request.region[2]
        return image if abs(height - expected) <= 2 + SHAPE_TOLERANCE * expected else None

    def _stitched(
        self, service: Service, tiles: list[ImageRequest], size: Size, box: Box, trusted: Collection[str]
    ) -> Image.Image:
        regions = [tile.region or (0, 0, *size) for tile in tiles]
        left, top, _, _ = regions[0]
        right, bottom = regions[-1][0] + regions[-1][2], regions[-1][1] + regions[-1][3]
        scale = min(tiles[0].size[0] / regions[0][2], 4000 / max(right - left, bottom - top))
        sheet = Image.new("RGB", (max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))))
        for tile, (x, y, width, height) in zip(tiles, regions, strict=True):
            image = self.client.image(tile.url(service), max(tile.size), trusted)[0]
            place = Box(x, y, x + width, y + height).relative_to(Box(left, top, right, bottom)).pixels(sheet.size)
            sheet.paste(image.resize((place[2] - place[0], place[3] - place[1])), place)
        return cut(sheet, box.relative_to(Box(left / size[0], top / size[1], right / size[0], bottom / size[1])))
