import pytest
import torch

from saliency.training.checkpoints import Schedule, fit


def train(checkpoint, stop_after=None):
    torch.manual_seed(0)
    model = torch.nn.Linear(3, 1)

    def epoch_losses(random):
        for _ in range(20):
            inputs = torch.randn(16, 3)
            yield ((model(inputs)[:, 0] - inputs.sum(1)) ** 2).mean()

    def report(line):
        if f"epoch {stop_after} " in line:
            raise KeyboardInterrupt

    fit(model, epoch_losses, Schedule(6, 20, 0.1, 0, checkpoint, weight_decay=0), report)
    return model.weight


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path):
    straight = train(tmp_path / "straight.pt")
    assert torch.allclose(straight, torch.ones(1, 3), atol=0.05)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "stopped.pt", stop_after=2)
    assert torch.equal(train(tmp_path / "stopped.pt"), straight)
