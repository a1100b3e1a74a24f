"""Each network is loaded when it is first needed: a book of plain text needs only the screener."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from manuscripts.analysis.model_files import ModelChoice
from saliency.runtimes.graphs import Graph, description_of
from saliency.runtimes.interface import Array, Network, may_have_accelerator
from saliency.siglip_weights import IMAGE_TOWER, TEXT_TOWER, tower_weights
from saliency.trunk_file import SIGLIP, public_file
from saliency.weights_file import load_settings, load_weights

NAMES = "screener", "reader", "cropper", "image-tower", "text-tower"


def graph_file(name: str) -> Path:
    return Path(__file__).with_name("graphs") / f"{name}.onnx"


def settings_of(name: str, model: ModelChoice) -> dict[str, Any]:
    """Those that shape the network."""
    path = {"screener": model.screener, "reader": model.unet, "cropper": model.cropper}.get(name)
    return {key: value for key, value in load_settings(path).items() if key != "threshold"} if path else {}


def _weights_of(name: str, model: ModelChoice) -> dict[str, Array]:
    """Under the names that they have in `modules`."""
    if name == "screener":
        parts = {"screener.": load_weights(model.screener)}
    elif name == "reader":
        trunk = public_file(settings_of(name, model)["trunk"], model.trunk_folder)
        parts = {"unet.": load_weights(model.unet), "trunk.transformer.": load_weights(trunk)}
    elif name == "cropper":
        parts = {"": load_weights(model.cropper)}
    else:
        prefix, tower = ("transformer.", IMAGE_TOWER) if name == "image-tower" else ("", TEXT_TOWER)
        parts = {prefix: tower_weights(tower, model.folder_of(SIGLIP), "numpy", np.concatenate)}
    return {prefix + key: array for prefix, weights in parts.items() for key, array in weights.items()}


def _device_of(model: ModelChoice) -> str:
    if model.device == "cpu" or (model.device == "auto" and not may_have_accelerator()):
        return "cpu"
    from saliency.runtimes.devices import choose_device

    return str(choose_device(model.device))


class Networks:
    """Safe to share between threads. `threads` is how many cores each call may use."""

    def __init__(self, model: ModelChoice, threads: int) -> None:
        self.model, self.threads, self.device = model, threads, _device_of(model)
        self.screen, self.read, self.crop, self.embed, self.embed_text = (partial(self._run, name) for name in NAMES)
        self._loaded: dict[str, Network] = {}
        self._loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def _run(self, name: str, *inputs: Array) -> Sequence[Array]:
        with self._loading[name]:
            if name not in self._loaded:
                self._loaded[name] = self._graph(name) or self._module(name)
        return self._loaded[name](*inputs)

    def _graph(self, name: str) -> Network | None:
        model, path = self.model, graph_file(name)
        if self.device != "cpu" or model.precision != "auto" or (name == "reader" and model.map == "sam"):
            return None
        fits = settings_of(name, model) == description_of(path)["settings"]
        return Graph(path, _weights_of(name, model), self.threads) if fits else None

    def _module(self, name: str) -> Network:
        import torch

        from manuscripts.analysis.networks.modules import module_of
        from saliency.runtimes.devices import OnDevice, half_type

        torch.set_num_threads(self.threads)
        device = torch.device("cpu" if name == "cropper" else self.device)  # Its steps are many and small.
        return OnDevice(module_of(name, self.model, half_type(device, self.model.precision)), device)
