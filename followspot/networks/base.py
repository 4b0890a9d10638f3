"""What the engines and the weights file need of a PyTorch network."""

from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from followspot.tracking.crops import CropGeometry


class Graph(NamedTuple):
    """One method that trackers call: an example of each input, and the outputs' names."""

    inputs: dict[str, Tensor]
    outputs: list[str]


class Network(nn.Module):
    preset: str  # the preset that tracks with this network
    geometry: CropGeometry
    is_transformer = False  # int8 is for its linear layers, not its convolutions
    # For `followspot export`: how to use the graphs, what their tensors mean, and an unusual crop.
    usage: str
    meanings: ClassVar[dict[str, str]]
    cropping: str | None = None

    def __init__(self, **arguments: Any) -> None:
        """`arguments` are the plain values that build the same network again."""
        super().__init__()
        self.arguments = arguments
        self.calibration: dict[str, float] = {}  # of scores; it goes wherever the weights go

    def graphs(self) -> dict[str, Graph]:
        """The methods that trackers call, by name. Each returns a tuple of tensors.

        The last is the one that runs on every frame, and its first input is the crops.
        """
        raise NotImplementedError

    def with_added_layers(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        """Weights to go on from, with a start for the optional layers that they lack."""
        return stored

    def blank_crops(self, count: int, side: int) -> Tensor:
        device = next(self.parameters()).device
        return torch.zeros(count, side, side, 3, dtype=torch.uint8, device=device)
