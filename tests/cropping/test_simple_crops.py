from itertools import combinations

import numpy as np
import pytest

from cropping.boxes import WHOLE, Box
from cropping.simple_crops import density_crop, threshold_crop


def test_the_threshold_crop_spans_every_salient_cell():
    saliency = np.zeros((10, 20), np.float32)
    assert threshold_crop(saliency, 0.5) == density_crop(saliency) == WHOLE
    saliency[2, 4] = saliency[7, 9] = 0.6
    assert threshold_crop(saliency, 0.5) == (0.2, 0.2, 0.5, 0.8)


@pytest.mark.parametrize("seed", range(5))
def test_the_density_crop_is_the_best_of_all_boxes(seed):
    saliency = np.random.default_rng(seed).random((6, 7), np.float32)

    def contrast(box):
        left, top, right, bottom = box.pixels((7, 6))
        inside = np.zeros(saliency.shape, bool)
        inside[top:bottom, left:right] = True
        return saliency[inside].mean() - saliency[~inside].mean()

    every = [
        Box(x0 / 7, y0 / 6, x1 / 7, y1 / 6)
        for x0, x1 in combinations(range(8), 2)
        for y0, y1 in combinations(range(7), 2)
    ]
    assert density_crop(saliency, 0.2) == max((box for box in every if 0.2 <= box.area < 1), key=contrast)


def test_iou_and_bde():
    half = Box(0, 0, 0.5, 1)
    assert (half.iou(WHOLE), half.bde(WHOLE), half.iou(Box(0.6, 0, 1, 1))) == (0.5, 0.125, 0)
