"""Running an ONNX graph that was exported without its weights, so that it serves for any weights of its shape."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from saliency.errors import ModelError
from saliency.runtimes.interface import Array

LEVELS, SCALES, SUMS = "/levels", "/scales", "/sums"  # after the name of a weight that is used in 8-bit integers
# Without VNNI instructions, products are summed in pairs in 16 bits, so twice the greatest must fit there.
WEIGHT_LEVELS, INPUT_LEVELS = 80, 204
TINY = 1e-12

onnxruntime.disable_telemetry_events()


def description_of(graph: Path) -> dict[str, Any]:
    """The names of its `weights`, and the `settings` that its network was built with."""
    described: dict[str, Any] = json.loads(graph.with_suffix(".json").read_bytes())
    return described


def quantised(name: str, weight: Array) -> dict[str, Array]:
    scales = np.maximum(np.maximum(weight.max(1), -weight.min(1)), TINY) / WEIGHT_LEVELS
    scaled = weight / scales[:, None]
    levels = np.rint(scaled, out=scaled)
    return {name + LEVELS: levels.astype(np.int8).T, name + SCALES: scales, name + SUMS: levels.sum(1) * scales}


class Graph:
    def __init__(self, path: Path, weights: Mapping[str, Array], threads: int) -> None:
        names = description_of(path)["weights"]
        arrays: dict[str, Array] = {}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            for name in names:
                source = name.partition("/")[0]
                if name not in arrays:
                    weight = weights[source].astype(np.float32, copy=False)
                    arrays |= {name: weight} if name == source else quantised(source, weight)
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(arrays[name])) for name in names]
            options.add_external_initializers(names, values)
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except (KeyError, onnxruntime.capi.onnxruntime_pybind11_state.Fail) as error:
            raise ModelError(f"The {path.stem}'s weights are damaged, or are those of another model.") from error
        self.inputs = [one.name for one in self.session.get_inputs()]

    def __call__(self, *inputs: Array) -> list[Array]:
        """An image at a time: it fits the processor's cache, and its result cannot depend on another's."""
        rows = [
            self.session.run(None, {name: array[None] for name, array in zip(self.inputs, row, strict=True)})
            for row in zip(*inputs, strict=True)
        ]
        return [np.concatenate(output) for output in zip(*rows, strict=True)]
