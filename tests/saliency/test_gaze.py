import numpy as np
import pytest
import torch
from scipy import stats

from saliency.gaze import metrics
from saliency.gaze.sam import PAPER, LearnedPriors, Sam

POINTS = [[[0.2, 0.3], [0.22, 0.31], [0.7, 0.6]], [[0.8, 0.8], [0.5, 0.1]]]
COUNTS = torch.stack([metrics.fixation_counts(points) for points in POINTS])
DENSITIES = metrics.blurred(COUNTS)
NOISE = torch.rand(2, 64, 64, generator=torch.Generator().manual_seed(0))


def test_the_papers_size_builds_and_takes_a_training_step():
    torch.manual_seed(0)
    sam, image = Sam(PAPER), torch.randn(1, 3, 240, 320)
    shapes = []
    sam.attend.register_forward_hook(lambda module, inputs, output: shapes.append(output.shape))
    before = [parameter.clone() for parameter in (sam.trunk.conv1.weight, sam.attend.gates.weight, sam.priors[0].means)]
    metrics.sam_loss(sam(image, (64, 64)), DENSITIES[:1], COUNTS[:1]).backward()
    torch.optim.RMSprop(sam.parameters(), 1e-4).step()
    assert shapes == [(1, 512, 30, 40)]
    for old, new in zip(before, (sam.trunk.conv1.weight, sam.attend.gates.weight, sam.priors[0].means), strict=True):
        assert new.isfinite().all()
        assert not torch.equal(old, new)


def test_priors_are_clamped():
    priors = LearnedPriors(4, 1, 1)
    priors.means.data.fill_(5)
    assert priors.maps(5, 5)[0].argmax() == 3 * 5 + 3


def test_the_metrics_agree_with_scipy():
    saliency, density, counts = (values[0].flatten().numpy() for values in (NOISE, DENSITIES, COUNTS))
    assert metrics.cc(NOISE, DENSITIES)[0] == pytest.approx(stats.pearsonr(saliency, density)[0], abs=1e-4)
    assert metrics.kl(NOISE, DENSITIES)[0] == pytest.approx(stats.entropy(density, saliency), abs=5e-3)
    assert metrics.nss(NOISE, COUNTS)[0] == pytest.approx(np.average(stats.zscore(saliency), weights=counts), abs=1e-4)
    hits, misses = saliency[counts > 0], saliency[counts == 0]
    assert metrics.auc(NOISE, COUNTS)[0] == pytest.approx(
        stats.mannwhitneyu(hits, misses)[0] / hits.size / misses.size, abs=1e-4
    )


def test_shuffled_auc_gives_nothing_for_one_map_on_every_image():
    assert metrics.shuffled_auc(DENSITIES, COUNTS).tolist() == [1, 1]
    assert metrics.shuffled_auc(NOISE[:1].expand(2, -1, -1), COUNTS).mean() == pytest.approx(0.5)
