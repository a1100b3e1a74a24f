import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from PIL import Image

from saliency.devices import Batches
from saliency.errors import ModelError
from saliency.inputs import Scale, to_pixels
from saliency.screener import SCREENER_SCALE, Screener, ScreenerSettings
from saliency.trunk_file import DEFAULT_TRUNK, public_file
from tests.support.pages import drawn

IMAGES = [Image.new("RGB", (30, 20) if shade % 3 else (20, 30), (shade, 0, 0)) for shade in range(11)]


def network_with_room_for(most, failures):
    def network(pixels):
        if len(pixels) > most:
            failures.append(len(pixels))
            raise torch.OutOfMemoryError("CUDA out of memory")
        return pixels[:, 0, 0, 0].tolist()

    return network


def test_batches_halve_until_they_fit_and_stay_that_small():
    batches, failures = Batches(torch.device("cpu")), []
    for _ in range(2):
        assert batches.run(IMAGES, Scale(1), network_with_room_for(1, failures)) == list(range(11))
    assert failures == [4, 2]


def test_no_room_for_one_page_is_a_clear_error():
    with pytest.raises(ModelError, match="--device cpu"):
        Batches(torch.device("cpu")).run(IMAGES, Scale(1), network_with_room_for(0, []))


@torch.no_grad()
def test_folding_the_screeners_layers_changes_no_result():
    torch.manual_seed(0)
    network = Screener(ScreenerSettings())
    pixels = torch.stack([to_pixels(drawn(name).image, SCREENER_SCALE) for name in ("text", "miniature")])
    network(pixels)  # while training, so that the norms have statistics to fold
    before = network.eval()(pixels)
    torch.testing.assert_close(network.for_inference()(pixels), before, atol=1e-3, rtol=1e-3)
    assert not any(isinstance(module, torch.nn.BatchNorm2d) for module in network.modules())


def test_one_thread_does_all_the_work_on_an_accelerator():
    batches = Batches(torch.device("meta"))

    def network(pixels):
        return [(threading.get_ident(), torch.is_inference_mode_enabled())] * len(pixels)

    with ThreadPoolExecutor(6) as callers:
        results = callers.map(torch.inference_mode()(lambda _: batches.run(IMAGES, Scale(1), network)), range(24))
        [(_, inferring)] = {result for some in results for result in some}
    assert inferring


def test_a_trunk_that_is_not_the_expected_file_is_refused(tmp_path):
    weights = bytearray(public_file(DEFAULT_TRUNK).read_bytes())
    weights[-1] ^= 1
    (tmp_path / "model.safetensors").write_bytes(weights)
    with pytest.raises(ModelError, match="SHA-256"):
        public_file(DEFAULT_TRUNK, tmp_path)
