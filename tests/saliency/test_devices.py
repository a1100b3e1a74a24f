import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from saliency.errors import ModelError
from saliency.runtimes.devices import OnDevice
from saliency.trunk_file import DEFAULT_TRUNK, public_file

ROWS = np.arange(75)


class Cramped(torch.nn.Module):
    def __init__(self, room):
        super().__init__()
        self.room, self.failures, self.threads = room, [], set()

    def forward(self, rows):
        self.threads.add((threading.get_ident(), torch.is_inference_mode_enabled()))
        if len(rows) > self.room:
            self.failures.append(len(rows))
            raise torch.OutOfMemoryError("CUDA out of memory")
        return torch.zeros(len(rows)) if rows.is_meta else rows


def test_batches_halve_until_they_fit_and_stay_that_small():
    network = OnDevice(module := Cramped(1), torch.device("cpu"))
    network.size = 4
    for _ in range(2):
        assert network(ROWS)[0].tolist() == ROWS.tolist()
    assert module.failures == [4, 2]


def test_no_room_for_one_page_is_a_clear_error():
    with pytest.raises(ModelError, match="--device cpu"):
        OnDevice(Cramped(0), torch.device("cpu"))(ROWS)


def test_one_thread_does_all_the_work_on_an_accelerator():
    network = OnDevice(module := Cramped(100), torch.device("meta"))
    with ThreadPoolExecutor(6) as callers:
        assert {len(found) for [found] in callers.map(network, [ROWS] * 24)} == {len(ROWS)}
    [(_, inferring)] = module.threads
    assert inferring


def test_a_trunk_that_is_not_the_expected_file_is_refused_even_if_it_passed_before(tmp_path):
    weights = bytearray(public_file(DEFAULT_TRUNK).read_bytes())
    (tmp_path / "model.safetensors").write_bytes(weights)
    assert public_file(DEFAULT_TRUNK, tmp_path).parent == tmp_path
    weights[-1] ^= 1
    (tmp_path / "model.safetensors").write_bytes(weights)
    with pytest.raises(ModelError, match="SHA-256"):
        public_file(DEFAULT_TRUNK, tmp_path)
