"""Static int8 for the convolutions that run on every frame."""

import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime as ort
from onnx import numpy_helper
from onnxruntime import quantization

from followspot.networks.base import Network
from followspot.synthetic import aquarium
from followspot.tracking.crops import crop, mean_colour

CALIBRATION_CLIPS = 8


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, network: Network) -> None:
        self.feeds = self._feeds(network)

    @staticmethod
    def _feeds(network: Network) -> Iterator[dict[str, np.ndarray]]:
        """Drawn search crops of rising contrast, so that ranges cover bright and busy video."""
        *_, graph = network.graphs().values()
        feed = {name: value.numpy() for name, value in graph.inputs.items()}
        pixels = next(iter(feed))
        count, side = feed[pixels].shape[:2]
        for seed in range(CALIBRATION_CLIPS):
            frame, box = next(aquarium(1, seed=seed))
            frame = cv2.addWeighted(frame, 1 + seed / 4, frame, 0, -20 * seed)
            frame = np.ascontiguousarray(np.roll(frame, seed, axis=2))
            zooms = network.geometry.zoom(box.size) * 0.7 ** np.arange(count)
            crops = [crop(frame, box.centre, zoom, side, mean_colour(frame)) for zoom in zooms]
            yield feed | {pixels: np.stack(crops)}

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def _split_groups(model: onnx.ModelProto) -> onnx.ModelProto:
    """Each two-group convolution as two plain ones, which have a faster int8 kernel."""
    graph, make = model.graph, onnx.helper.make_node
    weights = {item.name: numpy_helper.to_array(item) for item in graph.initializer}
    relus = {node.input[0]: node for node in graph.node if node.op_type == "Relu"}
    nodes, absorbed = [], set()
    for node in graph.node:
        settings = {item.name: onnx.helper.get_attribute_value(item) for item in node.attribute}
        if settings.pop("group", 1) != 2 or node.output[0] not in relus:
            nodes += [] if node.output[0] in absorbed else [node]
            continue
        absorbed.add(output := relus[node.output[0]].output[0])
        inputs, sums, outputs = ([f"{output}.{role}{n}" for n in (0, 1)] for role in "xsy")
        nodes.append(make("Split", node.input[:1], inputs, axis=1, num_outputs=2))
        for half in (0, 1):
            names = [f"{name}.{half}" for name in node.input[1:]]
            for whole, name in zip(node.input[1:], names, strict=True):
                graph.initializer.append(
                    numpy_helper.from_array(np.split(weights[whole], 2)[half], name)
                )
            nodes.append(make("Conv", [inputs[half], *names], [sums[half]], **settings))
            nodes.append(make("Relu", [sums[half]], [outputs[half]]))
        nodes.append(make("Concat", outputs, [output], axis=1))
    del graph.node[:]
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for unused in [item for item in graph.initializer if item.name not in used]:
        graph.initializer.remove(unused)
    return model


def quantize(model: onnx.ModelProto, network: Network) -> onnx.ModelProto:
    """Weights take 7 bits, so that sums cannot saturate on a CPU without VNNI."""
    with tempfile.TemporaryDirectory() as folder:
        fused, quantized = Path(folder, "fused.onnx"), Path(folder, "int8.onnx")
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath, options.log_severity_level = str(fused), 3
        ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        logging.disable(logging.WARNING)
        try:
            quantization.quantize_static(
                _split_groups(onnx.load(fused)),
                quantized,
                _Calibration(network),
                op_types_to_quantize=["Conv", "Relu", "MaxPool", "Split", "Concat"],
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(quantized)
