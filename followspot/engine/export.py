"""ONNX graphs from a PyTorch network."""

import logging
import warnings

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxscript import ir, optimizer
from torch import Tensor, nn

from followspot.engine.graphs import OnnxGraph
from followspot.networks.base import Network


class _Method(nn.Module):
    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return getattr(self.network, self.name)(*inputs)


def export_graphs(network: Network) -> dict[str, onnx.ModelProto]:
    """One graph for each of the network's methods.

    Layers stay unfused, so their weights stay exactly the file's. ONNX Runtime fuses as it loads.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    models = {}
    for name, graph in network.eval().graphs().items():
        examples = tuple(map(torch.clone, graph.inputs.values()))  # or equal ones become one input
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _Method(network, name).eval(),
                examples,
                input_names=list(graph.inputs),
                output_names=graph.outputs,
                opset_version=18,
                dynamo=True,
                optimize=False,
                verbose=False,
            )
        assert program is not None
        _fold_constants(program.model, set(network.state_dict()))
        models[name] = model = program.model_proto
        parts = model.graph
        for item in (parts, *parts.node, *parts.input, *parts.output, *parts.initializer):
            del item.metadata_props[:]  # stack traces, with the exporting machine's paths
        del parts.value_info[:]
    return models


def _fold_constants(model: ir.Model, weights: set[str]) -> None:
    """Names the weights as their file does, and folds only what does not depend on them."""
    graph, count = model.graph, len(model.graph.inputs)
    for value in list(graph.initializers.values()):
        if (name := str(value.name).removeprefix("network.")) in weights:
            value.name = name
            graph.inputs.append(value)  # an input is no constant
    optimizer.fold_constants(model, onnx_shape_inference=True)
    while len(graph.inputs) > count:
        graph.inputs.pop()
    optimizer.remove_unused_nodes(model)


def without_weights(model: onnx.ModelProto, network: Network) -> OnnxGraph:
    names = network.state_dict().keys()
    weights = [tensor for tensor in model.graph.initializer if tensor.name in names]
    for tensor in weights:
        tensor.ClearField("raw_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
    return OnnxGraph(model.SerializeToString(), [tensor.name for tensor in weights])


def with_weights(graph: OnnxGraph, arrays: dict[str, np.ndarray]) -> onnx.ModelProto:
    model = onnx.load_from_string(graph.model)
    for tensor in model.graph.initializer:
        if tensor.name in graph.weights:
            values = arrays[tensor.name].astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return model
