"""Engines run a network's methods on arrays, so that one tracker serves every back end."""

from typing import TYPE_CHECKING, Protocol

import numpy as np

from followspot.crops import CropGeometry

if TYPE_CHECKING:
    from followspot.network import Network


class Engine(Protocol):
    geometry: CropGeometry

    @property
    def network(self) -> "Network":
        """The PyTorch network, for trackers that train a part of it. Asking imports torch."""

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]: ...
