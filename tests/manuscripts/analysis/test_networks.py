"""The shipped graphs against the torch modules. After a change to a network, run `python -m manuscripts.lab.graphs`."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.networks.loading import NAMES, Networks, graph_file, settings_of
from saliency.inputs import SCREENER_PATCH, squashed, to_pixels
from saliency.runtimes.graphs import description_of
from saliency.siglip_weights import SIDE, Vocabulary
from saliency.weights_file import load_network, save_network
from tests.support.pages import drawn, write_book

pytestmark = pytest.mark.real_model

PAGE = drawn("miniature").image
PAGES = PAGE, PAGE.crop((0, 0, 900, 650))


@pytest.fixture(scope="module")
def both():
    return [Networks(ModelChoice(device="cpu", precision=precision), 1) for precision in ("auto", "full")]


def regions():
    maps = np.zeros((2, 72, 88), np.float32)
    maps[0, 10:40, 20:60] = maps[1, 50:70, 5:25] = 0.9
    return np.random.default_rng(0).random((2, 96, 18, 22), np.float32), maps, maps.round()


@pytest.mark.parametrize("name", NAMES)
def test_each_graph_fits_the_shipped_weights_and_names_no_machine(name):
    assert description_of(graph_file(name))["settings"] == settings_of(name, ModelChoice())
    assert b".py" not in graph_file(name).read_bytes()


def test_those_in_floats_give_what_torch_does(both):
    calls = [("screen", [to_pixels(page, SCREENER_PATCH)[None]]) for page in PAGES]
    calls += [("crop", regions()), ("embed_text", [Vocabulary(None).vectors_of(["a lion", "ein Schiff im Sturm"])])]
    for network, inputs in calls:
        for graph, module in zip(*(getattr(one, network)(*inputs) for one in both), strict=True):
            np.testing.assert_allclose(graph, module, atol=1e-4)


@pytest.mark.parametrize("page", PAGES)
def test_those_in_integers_come_close(both, page):
    (chances, maps, _), (exact_chances, exact_maps, _) = (one.read(to_pixels(page)[None]) for one in both)
    assert np.abs(chances - exact_chances).max() < 0.1 and 0 < np.abs(maps - exact_maps).mean() < 0.005
    vector, exact = (one.embed(squashed([page], SIDE))[0][0] for one in both)
    assert vector @ exact > 0.98


def test_a_model_that_the_graph_does_not_fit_runs_in_torch(both, tmp_path):
    other, cropper = ModelChoice(tmp_path, device="cpu"), load_network(ModelChoice().cropper, Cropper, CropperSettings)
    save_network(cropper, replace(cropper.settings, gamma=1), other.cropper)
    usual, narrow = (networks.crop(*regions())[0][0] for networks in (both[0], Networks(other, 1)))
    assert narrow[2] - narrow[0] < 0.8 * (usual[2] - usual[0])


def test_ingesting_and_searching_on_a_processor_need_no_torch(tmp_path):
    script = """import sys, manuscripts
sys.modules["torch"] = None
library = manuscripts.open_library("library")
assert library.ingest("book").scored == 2 and library.search("a plant").total and library.similar("book/1.jpg").total"""
    write_book(tmp_path / "book", "plant text")
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
