"""Our weights as safetensors files, each holding the settings that build its network."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from saliency.errors import ModelError

Network = TypeVar("Network", bound=nn.Module)


def save_network(network: nn.Module, settings: Any, path: Path) -> None:
    tensors = {name: tensor.cpu().half().contiguous() for name, tensor in network.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not save_file, which makes a file that only its owner can read.
    path.write_bytes(save(tensors, metadata={"settings": json.dumps(asdict(settings))}))


def load_network(path: Path, build: Callable[[Any], Network], settings_type: type) -> Network:
    if not path.is_file():
        raise ModelError(f"The model's weights are missing: there is no {path}.")
    try:
        with safe_open(path, "pt") as file:
            saved = json.loads(file.metadata()["settings"])
        settings = {name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()}
        network = build(settings_type(**settings))
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged, or holds the weights of another model.") from error
    return network.eval()
