"""int8 for a transformer's linear layers.

The graph rounds its own weights, which ONNX Runtime does once as it loads. So it needs no
calibration, and serves any weights of its shape.
"""

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.helper import make_node

LEVELS = 63  # 7 bits, so that sums cannot saturate on a CPU without VNNI
SMALLEST_LAYER = 100_000  # weights


def quantize_matrices(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = model.graph
    large = {item.name for item in graph.initializer if np.prod(item.dims) >= SMALLEST_LAYER}
    transposed = {
        node.output[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in large
    }
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        is_linear = node.op_type == "MatMul" and node.input[1] in transposed
        nodes += _in_int8(node.input[0], node.input[1], node.output[0]) if is_linear else [node]
    del graph.node[:]
    graph.node.extend(nodes)
    constants = {"int8.levels": np.float32(LEVELS), "int8.least": np.float32(1e-12)}
    for name, value in (constants | {"int8.axis": np.zeros(1, np.int64)}).items():
        graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
    model.opset_import.add(domain="com.microsoft", version=1)
    return model


def _in_int8(values: str, weights: str, output: str) -> list[onnx.NodeProto]:
    """`values` times (inputs, outputs) `weights`, each of whose columns has its own scale."""
    sizes, largest, bounded, scales, scaled, rounded, whole = (f"{output}.{n}" for n in range(7))
    return [
        make_node("Abs", [weights], [sizes]),
        make_node("ReduceMax", [sizes, "int8.axis"], [largest], keepdims=0),
        make_node("Max", [largest, "int8.least"], [bounded]),
        make_node("Div", [bounded, "int8.levels"], [scales]),
        make_node("Div", [weights, scales], [scaled]),
        make_node("Round", [scaled], [rounded]),
        make_node("Cast", [rounded], [whole], to=onnx.TensorProto.INT8),
        make_node(
            "DynamicQuantizeMatMul", [values, whole, scales], [output], domain="com.microsoft"
        ),
    ]
