"""Which Image API requests to try for a part of an image, best first. Nothing here touches the network."""

import math
from dataclasses import dataclass

from cropping.boxes import WHOLE, Box
from manuscripts.domain.provenance.descriptions import Service, Size, SizeLimits
from manuscripts.iiif.coordinates import Xywh, xywh
from manuscripts.iiif.image_info import ImageInfo

# A listed size this close to the wanted one will do; below the second share it is a last resort.
NEAR_ENOUGH, STILL_USABLE = 0.85, 0.5
MOST_TILES = 64


@dataclass(frozen=True)
class ImageRequest:
    route: str  # "scaled", "listed", "largest" or "tile"
    region: Xywh | None
    size: Size
    spelling: str  # "w,", "w,h", "full" or "max"
    quality: str

    @property
    def style(self) -> tuple[str, str, str]:
        """What a server that took this request is likely to take again."""
        return self.route, self.spelling, self.quality

    def url(self, service: Service, rotation: str = "0") -> str:
        region = ",".join(map(str, self.region)) if self.region else "full"
        size = {"w,": f"{self.size[0]},", "w,h": f"{self.size[0]},{self.size[1]}"}.get(self.spelling, self.spelling)
        if size == "1,":  # a sliver, which only its height can bound
            size = f",{self.size[1]}"
        return below(service, f"{region}/{size}/{rotation}/{self.quality}.{service.format}")


def below(service: Service, path: str) -> str:
    """Appended as text: ids hold queries, spaces and escapes that URL joining would change."""
    return f"{service.id.removesuffix('/')}/{path}"


def fitted(size: Size, side: int, limits: SizeLimits) -> Size:
    """`size` reduced to fit `side` and the server's limits; never enlarged."""
    width, height = size
    most_area = limits.area or width * height
    scale = min(
        1,
        side / max(size),
        (limits.width or width) / width,
        (limits.height or height) / height,
        math.sqrt(most_area / (width * height)),
    )
    fitted_width = int(width * scale + 1e-9)
    while fitted_width * math.ceil(height * fitted_width / width) > most_area:  # A server may round the height up.
        fitted_width -= 1
    return max(1, fitted_width), max(1, round(height * fitted_width / width) or int(height * scale))


def region_url(service: Service, region: Xywh, side: int, rotation: str, limits: SizeLimits) -> str:
    """A link to a region for other systems to use."""
    size = fitted(region[2:], side, limits)
    return ImageRequest("scaled", region, size, "w,", _qualities(service.version)[0]).url(service, rotation)


def largest_url(service: Service, size: Size | None, limits: SizeLimits) -> tuple[str, Size | None]:
    """The whole image as large as the service gives it, and that size. Only version 3 has a word for this."""
    largest = size and fitted(size, max(size), limits)
    spelling = "max" if service.version == 3 else "full" if largest == size else "w,"
    request = ImageRequest("largest", None, largest or (0, 0), spelling, _qualities(service.version)[0])
    return request.url(service), largest


def plan_requests(info: ImageInfo, box: Box, side: int, host_side: int | None = None) -> list[ImageRequest]:
    """Requests that show `box` about `side` pixels long. None asks for more than `host_side` pixels a side."""
    qualities, spellings = _qualities(info.version), _spellings(info.version)
    ceiling = fitted(info.size, host_side or max(info.size), info.size_limits)
    requests = []
    if info.level != 0:
        region = xywh(box, info.size)
        size = fitted(region[2:], min(side, host_side or side), info.size_limits)
        requests += [ImageRequest("scaled", None if box == WHOLE else region, size, "w,", name) for name in qualities]

    wanted = min(info.size[0], info.size[0] * side / max(box.width * info.size[0], box.height * info.size[1], 1))
    sizes = {size for size in info.sizes if size[0] <= ceiling[0] and size[0] < info.size[0]}
    # A version 3 server's "max" keeps within its own limits by itself.
    if ceiling == info.size or (info.version == 3 and max(info.size) <= (host_side or math.inf)):
        sizes.add(info.size)

    def distance(size: Size) -> tuple[int, int]:
        share = size[0] / wanted
        rank = 0 if NEAR_ENOUGH <= share <= 4 else 1 if STILL_USABLE <= share < 1 else 2 if share > 1 else 3
        return rank, size[0] if share >= NEAR_ENOUGH else -size[0]

    for size in sorted(sizes, key=distance)[:3]:
        if size == info.size:
            largest = ["max"] if info.version == 3 else ["full"] if info.version else ["full", "max"]
            requests += [ImageRequest("largest", None, size, name, qualities[0]) for name in largest]
        if size in info.sizes:
            requests += [ImageRequest("listed", None, size, name, qualities[0]) for name in spellings]
    return requests


def plan_tiles(info: ImageInfo, box: Box, side: int) -> list[ImageRequest]:
    """The tiles under `box` at the coarsest level that is sharp enough, for servers that hold nothing else."""
    if info.tiling is None:
        return []
    left, top, right, bottom = box.pixels(info.size)
    factors = info.tiling.scale_factors
    factor = max((f for f in factors if max(right - left, bottom - top) / f >= NEAR_ENOUGH * side), default=factors[0])
    across, down = (factor * length for length in info.tiling.size)
    columns, rows = range(left // across * across, right, across), range(top // down * down, bottom, down)
    if len(columns) * len(rows) > MOST_TILES:
        return []
    tiles = []
    for y in rows:
        for x in columns:
            width, height = min(across, info.size[0] - x), min(down, info.size[1] - y)
            region = None if (width, height) == info.size else (x, y, width, height)
            size = math.ceil(width / factor), math.ceil(height / factor)
            tiles.append(ImageRequest("tile", region, size, _spellings(info.version)[0], _qualities(info.version)[0]))
    return tiles


def _qualities(version: int | None) -> list[str]:
    return {1: ["native", "default"], 3: ["default"]}.get(version or 2, ["default", "native"])


def _spellings(version: int | None) -> list[str]:
    """The canonical one first: a static host holds no other."""
    return ["w,h", "w,"] if version == 3 else ["w,", "w,h"]
