import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from cropping.boxes import WHOLE, Box
from cropping.regions import bounding_box
from manuscripts.domain.provenance.descriptions import PageImage
from manuscripts.iiif.coordinates import in_full_image, on_canvas, region_box, xywh
from manuscripts.iiif.image_info import ImageInfo, Tiling
from manuscripts.iiif.image_requests import plan_requests, plan_tiles
from tests.support.strategies import boxes, sizes


@given(boxes(), boxes(0.4), st.booleans(), st.sampled_from([0, 90, 180, 270]))
def test_a_box_on_the_page_frames_the_same_mark_in_the_full_image(box, region, mirrored, rotation):
    size = (300, 420)
    page = PageImage(region=",".join(map(str, xywh(region, size))), mirrored=mirrored, rotation=rotation)
    full = Image.new("L", size)
    full.paste(255, in_full_image(box, page, size).pixels(size))

    shown = full.crop(region.pixels(size))
    shown = (ImageOps.mirror(shown) if mirrored else shown).rotate(-rotation, expand=True)
    assert bounding_box(np.asarray(shown) > 0) == pytest.approx(box, abs=0.015)


@given(boxes(), boxes(0.2), sizes)
def test_a_box_on_the_canvas_lies_in_the_image_placement(box, placement, size):
    x, y, width, height = on_canvas(box, PageImage(placement=placement), size)
    assert 0 <= x < x + width <= size[0]
    assert 0 <= y < y + height <= size[1]
    assert x == pytest.approx((placement.x0 + box.x0 * placement.width) * size[0], abs=1)
    assert y + height == pytest.approx((placement.y0 + box.y1 * placement.height) * size[1], abs=1.5)


@pytest.mark.parametrize(
    ("region", "expected"),
    [
        ("pct:10,20,30,40", Box(0.1, 0.2, 0.4, 0.6)),
        ("square", Box(0, 0.25, 1, 0.75)),
        ("50,0,900,900", Box(0.5, 0, 1, 1)),
        ("500,0,9,9", WHOLE),
        ("x", WHOLE),
    ],
)
def test_region_syntax(region, expected):
    assert region_box(region, (100, 200)) == pytest.approx(expected)


@given(
    sizes,
    boxes(),
    st.sampled_from([1, 2, 3, None]),
    st.sampled_from([1, 2, None]),
    st.none() | st.integers(100, 3000),
    st.sampled_from([None, 1000]),
)
def test_no_request_enlarges_or_passes_a_limit(size, box, version, level, max_width, host_side):
    info = ImageInfo(size, version, level, max_width=max_width, max_height=max_width)
    requests = plan_requests(info, box, 1200, host_side)
    assert requests[0].spelling == "w,"
    for request in requests:
        region = request.region or (0, 0, *size)
        assert region[0] + region[2] <= size[0]
        assert 1 <= request.size[0] <= region[2]
        assert max(request.size) <= (host_side or max(size))
        assert request.spelling == "max" or max(request.size) <= (max_width or max(size))


@given(sizes, boxes())
def test_tiles_cover_the_box(size, box):
    tiles = plan_tiles(ImageInfo(size, 2, 0, tiling=Tiling((512, 512), (1, 2, 4, 8, 16, 32))), box, 512)
    wanted = Box(*box.pixels(size))
    regions = [tile.region or (0, 0, *size) for tile in tiles]
    assert sum(wanted.intersection(Box(x, y, x + w, y + h)).area for x, y, w, h in regions) == wanted.area
