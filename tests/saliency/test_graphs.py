import pytest
import torch
from torch import nn

from saliency.errors import ModelError
from saliency.runtimes.export import export_graph
from saliency.runtimes.graphs import Graph


@pytest.fixture(scope="module")
def graph_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("graphs") / "layer.onnx"
    export_graph(nn.Linear(96, 64), [torch.zeros(1, 5, 96)], lambda weight: True, {}, path)
    return path


@pytest.fixture
def linear():
    """Not the one that was exported."""
    torch.manual_seed(0)
    return nn.Linear(96, 64).requires_grad_(False)


def weights_of(layer):
    return {name: tensor.numpy() for name, tensor in layer.state_dict().items()}


@pytest.mark.parametrize("activation", [nn.Identity(), nn.GELU(), torch.zeros_like, torch.ones_like])
def test_in_integers_every_token_comes_out_close_however_large_its_neighbours(graph_file, linear, activation):
    tokens = activation(torch.randn(2, 9, 96))
    tokens[:, 0] *= 1000
    [found] = Graph(graph_file, weights_of(linear), 1)(tokens.numpy())
    errors = (torch.from_numpy(found) - linear(tokens)).norm(dim=2) / linear(tokens).norm(dim=2)
    assert errors.max() < 0.02


@pytest.mark.parametrize("weights", [{}, weights_of(nn.Linear(96, 32))])
def test_weights_that_do_not_fit_are_a_clear_error(graph_file, weights):
    with pytest.raises(ModelError, match="another model"):
        Graph(graph_file, weights, 1)
