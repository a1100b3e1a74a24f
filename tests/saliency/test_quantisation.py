import pytest
import torch
from torch import nn

from saliency.devices import number_type
from saliency.quantisation import QuantisedLinear, quantisation_works

pytestmark = pytest.mark.skipif(
    number_type(torch.device("cpu"), "auto") != torch.int8, reason="this processor computes in floats"
)


@pytest.fixture
def linear():
    torch.manual_seed(0)
    return nn.Linear(96, 64).requires_grad_(False)


@pytest.mark.parametrize("activation", [nn.Identity(), nn.GELU(), torch.zeros_like, torch.ones_like])
def test_every_token_comes_out_close_however_large_its_neighbours(linear, activation):
    tokens = activation(torch.randn(2, 9, 96))
    tokens[:, 0] *= 1000
    exact = linear(tokens)
    errors = (QuantisedLinear(linear)(tokens) - exact).norm(dim=2) / exact.norm(dim=2)
    assert errors.max() < 0.02


def test_a_pages_result_does_not_depend_on_its_batch(linear):
    layer, tokens = QuantisedLinear(linear), torch.randn(3, 9, 96)
    torch.testing.assert_close(layer(tokens[1:2]), layer(tokens)[1:2])


@pytest.mark.parametrize("changed", [lambda *arguments: torch.zeros(4, 16), None])
def test_floats_are_used_if_torch_changes_its_operators(monkeypatch, changed):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", changed)
    assert not quantisation_works.__wrapped__()
