"""Static int8 for the convolutions that run on every frame."""

import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime as ort
from onnxruntime import quantization

from followspot.crops import crop, mean_colour
from followspot.network import Network
from followspot.synthetic import aquarium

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
                fused,
                quantized,
                _Calibration(network),
                op_types_to_quantize=["Conv", "Relu", "MaxPool"],
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(quantized)
