"""Our weights as safetensors files, each holding the settings that build its network."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from saliency.errors import ModelError
from saliency.runtimes.interface import Array

if TYPE_CHECKING:
    from torch import nn

Module = TypeVar("Module", bound="nn.Module")


@contextmanager
def checking(path: Path) -> Iterator[None]:
    if not path.is_file():
        raise ModelError(f"The model's weights are missing: there is no {path}.")
    try:
        yield
    except (SafetensorError, RuntimeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or holds the weights of another model.") from error


def load_settings(path: Path) -> dict[str, Any]:
    with checking(path), safe_open(path, "numpy") as file:
        return dict(json.loads(file.metadata()["settings"]))


def load_weights(path: Path) -> dict[str, Array]:
    with checking(path):
        return {name: array.astype(np.float32, copy=False) for name, array in load_file(path).items()}


def save_weights(weights: Mapping[str, Array], settings: Any, path: Path) -> None:
    halves = {
        name: np.array(array, np.float16 if array.dtype.kind == "f" else None, order="C")
        for name, array in weights.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not save_file, which makes a file that only its owner can read.
    path.write_bytes(save(halves, metadata={"settings": json.dumps(asdict(settings))}))


def save_network(network: "nn.Module", settings: Any, path: Path) -> None:
    save_weights({name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}, settings, path)


def load_network(path: Path, build: Callable[[Any], Module], settings_type: type) -> Module:
    import torch

    settings = {name: tuple(value) if isinstance(value, list) else value for name, value in load_settings(path).items()}
    with checking(path):
        network = build(settings_type(**settings))
        network.load_state_dict({name: torch.from_numpy(array) for name, array in load_weights(path).items()})
    return network.eval()
