"""Engines run a network's methods on arrays, so that one tracker serves every back end."""

import os
from typing import TYPE_CHECKING, Protocol

import numpy as np

from followspot.tracking.crops import CropGeometry

if TYPE_CHECKING:
    from followspot.networks.base import Network

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or importing onnxruntime starts an uploader


class Engine(Protocol):
    geometry: CropGeometry
    calibration: dict[str, float]  # of scores, from the weights file

    @property
    def network(self) -> "Network":
        """The PyTorch network, for trackers that train a part of it. Asking imports torch."""

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]: ...
