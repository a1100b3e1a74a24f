"""A page's pixels, or a crop's, from wherever its image lives."""

from collections.abc import Collection
from pathlib import Path

from PIL import Image, ImageOps

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.shared_model import CORES
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import LocalFile, PageImage, Size
from manuscripts.iiif.coordinates import in_full_image
from manuscripts.iiif.image_info import ImageInfo
from manuscripts.imaging.cutting import cut, side_showing
from manuscripts.imaging.decoding import decode_with_size
from manuscripts.ingest.host_queues import HostQueues
from manuscripts.network.addresses import host_of
from manuscripts.network.circuit_breaker import CircuitBreaker
from manuscripts.network.client import Client, HostStopped
from manuscripts.network.image_service import Fetched, ImageServices
from manuscripts.sources.folders import stamp_of

LOCAL = "local files"
LOCAL_THREADS = min(max(2, CORES // 2), 4)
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
        if page.file:
            fetched = self._from_file(page.file, box, side)
        else:
            host = host_of(page.address or "")
            fetched = self.circuit_breaker.attempt(host, book_id, lambda: self._from_web(page, box, side, trusted))
        fetched.image.thumbnail((side, side), Image.Resampling.LANCZOS)
        image = ImageOps.mirror(fetched.image) if page.mirrored else fetched.image
        return fetched._replace(image=image.rotate(-page.rotation, expand=True))

    def info(self, page: PageImage, trusted: Collection[str]) -> ImageInfo | None:
        """None if the image has no info.json, as on some old servers."""
        try:
            return self.services.info(page.service, trusted) if page.service else None
        except ReadError as error:
            if error.cause in (Cause.NOT_FOUND, Cause.REJECTED):
                return None
            raise

    def _from_file(self, file: LocalFile, box: Box, side: int) -> Fetched:
        image, full_size = decode_with_size(Path(file.path), side_showing(box, side), file.frame)
        if stamp_of(Path(file.path)) != file.stamp:
            raise ReadError(Cause.UNREADABLE, "the file has changed since its folder was read; ingest the folder again")
        return Fetched(cut(image, box), full_size)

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
            if queue_name(page.url) == LOCAL:
                raise
            try:
                return Fetched(self._from_url(page, box, side, trusted).image, None)
            except ReadError:
                raise error from None

    def _from_url(self, page: PageImage, box: Box, side: int, trusted: Collection[str]) -> Fetched:
        def part(size: Size) -> Box:
            return in_full_image(box, page, page.declared_size or size)

        wanted = side_showing(Box(0, 0, 0, 0) if page.region else box, side)
        image, full_size = self.client.image(page.url or "", wanted, trusted)
        return Fetched(cut(image, part(full_size)), full_size)
