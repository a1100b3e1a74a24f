import numpy as np
import pytest

from cropping.regions import contrast, salient_regions


def test_regions_come_heaviest_first_without_specks():
    saliency = np.full((40, 40), 0.1, np.float32)
    saliency[2:6, 2:6] = saliency[20:40, 10:30] = saliency[10, 38] = 0.9
    regions = salient_regions(saliency, 0.5)
    assert [region.box for region in regions] == [(0.25, 0.5, 0.75, 1), (0.05, 0.05, 0.15, 0.15)]
    assert contrast(saliency, regions) == pytest.approx(0.8, abs=0.01)


def test_a_picture_that_fills_the_page_has_full_contrast_and_a_blank_none():
    filled, blank = np.full((40, 40), 0.95, np.float32), np.full((40, 40), 0.05, np.float32)
    assert contrast(filled, salient_regions(filled, 0.5)) == pytest.approx(0.95)
    assert contrast(blank, salient_regions(blank, 0.5)) == 0
