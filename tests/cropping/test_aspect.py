import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropping.aspect import fit_aspect, parse_aspect
from cropping.boxes import Box
from tests.support.strategies import boxes, sizes


@given(boxes(), sizes, st.floats(0.1, 10))
def test_fitting_never_cuts_and_pads_only_when_the_page_runs_out(crop, size, aspect):
    fitted = fit_aspect(crop, size, aspect)
    assert fitted.intersection(crop) == pytest.approx(crop)
    assert fitted.width * size[0] / (fitted.height * size[1]) == pytest.approx(aspect)
    for low, high in ((fitted.x0, fitted.x1), (fitted.y0, fitted.y1)):
        assert high - low > 1 or -1e-9 <= low < high <= 1 + 1e-9


def test_a_crop_at_the_edge_grows_inwards():
    assert fit_aspect(Box(0, 0, 0.2, 0.5), (100, 100), 1) == pytest.approx((0, 0, 0.5, 0.5))


@pytest.mark.parametrize("text", ["", "4", "4:0", "0:4", "-1:2", "100:1", "nan:1"])
def test_a_bad_aspect_is_refused(text):
    with pytest.raises(ValueError, match="W:H"):
        parse_aspect(text)
