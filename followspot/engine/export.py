"""ONNX graphs from a PyTorch network."""

import logging
import warnings

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxscript import optimizer
from torch import Tensor, nn

from followspot.network import Network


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
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _Method(network, name).eval(),
                tuple(
                    map(torch.clone, graph.inputs.values())
                ),  # or equal examples become one input
                input_names=list(graph.inputs),
                output_names=graph.outputs,
                opset_version=18,
                dynamo=True,
                optimize=False,
                verbose=False,
            )
        assert program is not None
        optimizer.fold_constants(program.model, onnx_shape_inference=True)
        optimizer.remove_unused_nodes(program.model)
        models[name] = model = program.model_proto
        parts = model.graph
        for item in (parts, *parts.node, *parts.input, *parts.output, *parts.initializer):
            del item.metadata_props[:]  # stack traces, with the exporting machine's paths
        del parts.value_info[:]
    return models


def shrink(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores as fp16 each weight that loses nothing by it."""
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        with np.errstate(over="ignore"):
            half = values.astype(np.float16)
        if values.dtype == np.float32 and values.size > 256 and np.array_equal(half, values):
            name, stored = weight.name, f"{weight.name}.fp16"
            weight.CopyFrom(numpy_helper.from_array(half, stored))
            cast = onnx.helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    return model
