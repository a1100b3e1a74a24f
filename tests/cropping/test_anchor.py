import math

import pytest
import torch
from hypothesis import given

from cropping.anchor import anchor_boxes, decode_margins, encode_margins, soft_binarise
from cropping.regression import pool_window
from tests.support.strategies import boxes


def test_a_filled_box_is_its_own_anchor_at_root_3():
    saliency = torch.zeros(1, 40, 20)
    saliency[0, 8:24, 5:10] = 1
    assert anchor_boxes(saliency, math.sqrt(3))[0].tolist() == pytest.approx([0.25, 0.2, 0.5, 0.6], abs=1e-5)


def test_an_empty_map_gives_the_central_70_percent():
    assert anchor_boxes(torch.zeros(1, 8, 8), 3)[0].tolist() == pytest.approx([0.15, 0.15, 0.85, 0.85])


def test_the_gradient_matches_finite_differences():
    saliency = torch.rand(2, 6, 5, dtype=torch.float64, generator=torch.Generator().manual_seed(0)).requires_grad_()
    assert torch.autograd.gradcheck(lambda maps: anchor_boxes(soft_binarise(maps, 0.3), 1.0), saliency)


@given(boxes(0.25), boxes(0.25))
def test_margins_make_the_round_trip(anchor, crop):
    anchors, crops = torch.tensor([anchor], dtype=torch.float64), torch.tensor([crop], dtype=torch.float64)
    assert torch.allclose(decode_margins(anchors, encode_margins(anchors, crops)), crops)


def test_pooling_reads_the_window():
    features = torch.arange(64.0).view(1, 1, 8, 8)
    assert torch.allclose(pool_window(features, torch.tensor([[0.25, 0.5, 0.75, 1.0]]), 4), features[..., 4:, 2:6])
