"""From a torch network to a graph for `graphs.Graph`. It needs the development extras."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx_ir
import onnxscript.optimizer
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from saliency.runtimes.graphs import INPUT_LEVELS, LEVELS, SCALES, SUMS, TINY, quantised

OPSET = 20


def _in_integers(tokens: str, weight: str, product: str) -> Iterator[NodeProto]:
    """Each token is scaled to a range of its own. A few are huge, and one range for all would round the rest away."""
    steps = "lowest", "highest", "span", "step", "shifted", "unit", "levels", "raw", "scaled", "offsets"
    lowest, highest, span, step, shifted, unit, levels, raw, scaled, offsets = (f"{product}/{name}" for name in steps)
    yield helper.make_node("ReduceMin", [tokens, "last axis"], [lowest])
    yield helper.make_node("ReduceMax", [tokens, "last axis"], [highest])
    yield helper.make_node("Sub", [highest, lowest], [span])
    yield helper.make_node("Add", [span, "tiny"], [step])
    yield helper.make_node("Sub", [tokens, lowest], [shifted])
    yield helper.make_node("Div", [shifted, step], [unit])
    yield helper.make_node("QuantizeLinear", [unit, "one level"], [levels])
    operands = [levels, weight + LEVELS, "one level", weight + SCALES]
    yield helper.make_node("MatMulIntegerToFloat", operands, [raw], domain="com.microsoft")
    yield helper.make_node("Mul", [raw, step], [scaled])
    yield helper.make_node("Mul", [lowest, weight + SUMS], [offsets])
    yield helper.make_node("Add", [scaled, offsets], [product])


def _quantise(model: onnx.ModelProto, weights: dict[str, Any], wanted: Callable[[str], bool]) -> None:
    graph = model.graph
    nodes: list[NodeProto] = []
    transposes = (node for node in graph.node if node.op_type == "Transpose" and node.input[0] in weights)
    sources = {node.output[0]: node.input[0] for node in transposes if wanted(node.input[0])}
    for node in graph.node:
        if node.op_type == "MatMul" and (name := sources.get(node.input[1])):
            nodes += _in_integers(node.input[0], name, node.output[0])
            weights |= quantised(name, weights.pop(name))
        elif node.output[0] not in sources:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    if sources:
        constants = {"last axis": np.array([-1]), "tiny": np.array(TINY, np.float32)}
        constants["one level"] = np.array(1 / INPUT_LEVELS, np.float32)
        graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _traced(network: nn.Module, example: Sequence[Tensor]) -> tuple[onnx.ModelProto, dict[str, Any]]:
    """The weights are inputs while the graph is simplified, so that none is folded into it."""
    sides = [dict.fromkeys((tensor.dim() - 2, tensor.dim() - 1), torch.export.Dim.AUTO) for tensor in example]
    program: Any = torch.onnx.export(
        network.eval(), tuple(example), dynamic_shapes=sides, opset_version=OPSET, optimize=False, verbose=False
    )
    graph, state = program.model.graph, network.state_dict()
    weights = {
        name: state[name].numpy() for name in graph.initializers if name in state and graph.initializers[name].uses()
    }
    for name in weights:
        value = graph.initializers.pop(name)
        value.const_value = None
        graph.inputs.append(value)
    onnxscript.optimizer.optimize(program.model)
    model = onnx_ir.to_proto(program.model)
    del model.graph.input[len(example) :]
    return model, weights


def export_graph(
    network: nn.Module, example: Sequence[Tensor], in_integers: Callable[[str], bool], settings: Any, path: Path
) -> None:
    """`in_integers` is asked about each linear layer's weight, by its name."""
    model, weights = _traced(network, example)
    _quantise(model, weights, in_integers)
    used = {name for node in model.graph.node for name in node.input}
    weights = {name: array for name, array in weights.items() if name in used}
    for name, array in weights.items():
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        stub = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        stub.external_data.add(key="location", value="given when it is loaded")
        model.graph.initializer.append(stub)
    del model.graph.value_info[:]
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]  # They name the files of the machine that exports.
    path.write_bytes(model.SerializeToString())
    path.with_suffix(".json").write_text(json.dumps({"settings": settings, "weights": list(weights)}) + "\n")
