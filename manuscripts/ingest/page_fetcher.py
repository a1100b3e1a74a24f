"""A page's pixels, or a crop's, from wherever its image lives."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import reduce
from typing import TypeVar

from PIL import ImageOps

from cropping.boxes import WHOLE, Box
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.domain.provenance.descriptions import PageImage, Size, SizeLimits
from manuscripts.iiif.coordinates import in_full_image, xywh
from manuscripts.iiif.image_info import ImageInfo
from manuscripts.iiif.image_requests import fitted
from manuscripts.imaging.cutting import cut, length_of, reduced, turned
from manuscripts.ingest.host_queues import HostQueues
from manuscripts.network.addresses import host_of
from manuscripts.network.circuit_breaker import CircuitBreaker
from manuscripts.network.client import Client, HostStopped
from manuscripts.network.image_service import Fetched, ImageServices
from manuscripts.sources.folders import read_scan
from saliency.runtimes.interface import CORES

Result = TypeVar("Result")

LOCAL = "local files"
LOCAL_THREADS = max(2, CORES)
LONGEST_SHARED = 3000  # pixels: past this, a request for each picture is the lesser burden
SERVICE_FAULTS = {Cause.NOT_FOUND, Cause.REJECTED, Cause.NOT_IIIF}


def queue_name(address: str | None) -> str:
    """The host that an address belongs to. Files, and addresses that will fail unasked, share one queue."""
    try:
        return host_of(address) if address else LOCAL
    except ReadError:
        return LOCAL


def queues_for(client: Client) -> HostQueues:
    return HostQueues(
        lambda queue_key: LOCAL_THREADS if queue_key == LOCAL else client.policy.limits(queue_key).connections
    )


class PageFetcher:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.services = ImageServices(client)
        self.circuit_breaker = CircuitBreaker(client)

    def fetch(self, book_id: str, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched:
        """`box` of the page as it is shown, at most `side` pixels long."""
        return self._attempt(book_id, page, lambda: self._fetch(page, box, side, trusted))

    def fetch_crops(
        self, book_id: str, page: PageImage, size: Size, boxes: Sequence[Box], trusted: Collection[str]
    ) -> list[Fetched]:
        """Each box at display size, in one request if that gives them all. `size` has the page's proportions."""

        def fetch() -> list[Fetched]:
            frame = reduce(Box.union, boxes)
            side = math.ceil(DISPLAY_SIDE * length_of(frame, size) / min(length_of(box, size) for box in boxes))
            if not (boxes[1:] and self._comes_at_once(page, frame, side, trusted)):
                return [self._fetch(page, box, DISPLAY_SIDE, trusted) for box in boxes]
            shared = self._fetch(page, frame, side, trusted)
            return [
                shared._replace(image=reduced(cut(shared.image, box.relative_to(frame)), DISPLAY_SIDE)) for box in boxes
            ]

        return self._attempt(book_id, page, fetch)

    def _comes_at_once(self, page: PageImage, frame: Box, side: int, trusted: Collection[str]) -> bool:
        """Whether the host gives `frame` that long, or else with all the pixels that it has."""
        try:
            info = self.info(page, trusted)
        except ReadError as error:
            if error.cause not in SERVICE_FAULTS:
                raise
            info = None
        if info is None:
            return True
        region = xywh(in_full_image(frame, page, info.size), info.size)[2:]
        longest = min(LONGEST_SHARED, self.client.policy.limits(queue_name(page.address)).max_side or LONGEST_SHARED)
        return fitted(region, min(side, longest), info.size_limits) == fitted(region, side, SizeLimits())

    def _attempt(self, book_id: str, page: PageImage, fetch: Callable[[], Result]) -> Result:
        return fetch() if page.file else self.circuit_breaker.attempt(host_of(page.address or ""), book_id, fetch)

    def _fetch(self, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched:
        fetched = Fetched(*read_scan(page.file, side, box)) if page.file else self._from_web(page, box, side, trusted)
        image = reduced(fetched.image, side)
        return fetched._replace(image=turned(ImageOps.mirror(image) if page.mirrored else image, page.rotation))

    def info(self, page: PageImage, trusted: Collection[str]) -> ImageInfo | None:
        """None if the image has no info.json, as on some old servers."""
        try:
            return self.services.info(page.service, trusted) if page.service else None
        except ReadError as error:
            if error.cause in (Cause.NOT_FOUND, Cause.REJECTED):
                return None
            raise

    def _from_web(self, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched:
        try:
            return self._from_service(page, box, side, trusted) or self._from_url(page, box, side, trusted)
        except ReadError as error:
            if error.cause == Cause.RESTRICTED and page.needs_login:
                raise ReadError(Cause.LOGIN, "it is behind a login (HTTP 403)") from error
            raise

    def _from_service(self, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched | None:
        """None if there is no service, or it is broken and the image's own URL may be tried."""
        if page.service is None:
            return None
        try:
            if box == WHOLE and page.region is None:
                return self.services.whole(page.service, page.declared_size, side, trusted)
            return self.services.part(page.service, lambda size: in_full_image(box, page, size), side, trusted)
        except ReadError as error:
            # That URL is often the full size, which some hosts punish.
            limited = self.client.policy.limits(queue_name(page.url)).max_side
            if isinstance(error, HostStopped) or error.cause not in SERVICE_FAULTS or page.region or limited:
                raise
            if queue_name(page.url) == LOCAL or page.is_altered_in_its_url:
                raise
            try:
                return Fetched(self._from_url(page, box, side, trusted).image, None)
            except ReadError:
                raise error from None

    def _from_url(self, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched:
        def part(size: Size) -> Box:
            return in_full_image(box, page, page.declared_size or size)

        return Fetched(*self.client.image(page.url or "", side, trusted, part, as_stored=False))
