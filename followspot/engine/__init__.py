"""Engines run a network's methods on arrays, so that one tracker serves every back end."""

from typing import Protocol

import numpy as np

from followspot.crops import CropGeometry


class Engine(Protocol):
    geometry: CropGeometry

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]: ...
