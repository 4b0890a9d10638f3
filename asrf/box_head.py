"""The head of asrf-lite and precise: from two feature maps to each cell's score and box."""

from typing import Any, ClassVar, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from followspot.networks.base import Graph, Network
from followspot.networks.layers import conv_norm
from followspot.tracking.crops import CropGeometry

EXEMPLAR_CELLS = 6  # the size of MSRF's largest kernel
VALUE_CHANNELS = 28


class Look(NamedTuple):
    """What matching needs of an exemplar's features."""

    keys: Tensor  # (B, 36, C), unit vectors
    values: Tensor  # (B, VALUE_CHANNELS, 36): each cell's look, and its place in the box
    gate: Tensor  # (B, C, 1, 1): the mean features inside the box


class Prediction(NamedTuple):
    logits: Tensor  # (B, S, S)
    boxes: Tensor  # (B, 4, S, S): centre x, centre y, w, h, in pixels of the search crop
    features: Tensor  # (B, S, S, C)
    recalled: Tensor | None = None  # (B, S, S): what a recent exemplar adds to the logits
    branch_logits: Tensor | None = None  # (B, branches, S, S), of MSRF


class Block(nn.Sequential):
    """An inverted residual. Two depthwise 3x3s train far faster on a CPU than one 5x5."""

    def __init__(self, channels: int) -> None:
        super().__init__(
            conv_norm(channels, channels, 3, groups=channels),
            conv_norm(channels, 2 * channels),
            nn.ReLU(),
            conv_norm(2 * channels, 2 * channels, 3, groups=2 * channels),
            nn.ReLU(),
            last := conv_norm(2 * channels, channels),
        )
        nn.init.constant_(last.get_parameter("1.weight"), 0.3)

    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


def cell_points(geometry: CropGeometry, side: int) -> Tensor:
    """(2, cells, cells): the x and y that each cell is centred on, in a crop of this side."""
    steps = torch.arange(side // geometry.stride) * float(geometry.stride) + geometry.cell_offset
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))


class BoxHeadNetwork(Network):
    """A subclass has a backbone, adds the trunk and heads, and gives `remember` and `match`."""

    meanings: ClassVar = {
        "exemplar": "A crop of exemplar_size around the box.",
        "target_size": "The box's width and height, times the zoom.",
        "search": "A crop around the last box, at that box's zoom.",
        "logits": "Each cell's score, before the sigmoid.",
        "recalled": "What the recent exemplar adds to the logits. Add it times recall_weight.",
        "boxes": "Each cell's centre x, centre y, width and height, in pixels of the search crop.",
        "features": "Cell (row, column) is centred on cell_offset + stride x (column, row).",
    }
    backbone: Any
    points: Tensor
    exemplar_points: Tensor
    describe: nn.Sequential
    sharpness: nn.Parameter
    trunk: nn.Sequential
    score_head: nn.Sequential
    box_head: nn.Sequential

    def add_trunk(self, channels: int, head_channels: int) -> None:
        self.describe = nn.Sequential(
            nn.Conv2d(channels + 5, 64, 1), nn.ReLU(), nn.Conv2d(64, VALUE_CHANNELS, 1)
        )
        self.sharpness = nn.Parameter(torch.tensor(2.3))
        self.trunk = nn.Sequential(
            conv_norm(EXEMPLAR_CELLS**2 + VALUE_CHANNELS + 2 * channels, head_channels),
            nn.ReLU(),
            Block(head_channels),
            Block(head_channels),
        )
        geometry, side = self.geometry, self.geometry.exemplar_size
        self.register_buffer("points", cell_points(geometry, geometry.search_size), False)
        self.register_buffer("exemplar_points", cell_points(geometry, side) - side / 2, False)

    def add_heads(self, head_channels: int) -> None:
        self.score_head = nn.Sequential(Block(head_channels), nn.Conv2d(head_channels, 1, 1))
        self.box_head = nn.Sequential(Block(head_channels), nn.Conv2d(head_channels, 4, 1))
        nn.init.constant_(self.score_head.get_parameter("1.bias"), -3)
        nn.init.normal_(self.box_head.get_parameter("1.weight"), std=0.01)

    def inside(self, size: Tensor) -> Tensor:
        """(B, 1, 6, 6): how much of each exemplar cell a target of (B, 2, 1, 1) size covers."""
        cover = ((size / 2 - self.exemplar_points.abs()) / self.geometry.stride + 0.5).clamp(0, 1)
        return cover[:, :1] * cover[:, 1:]

    def look(self, features: Tensor, size: Tensor) -> Look:
        """An exemplar's (B, C, 6, 6) features, and the (B, 2, 1, 1) size of its target."""
        inside = self.inside(size)
        place = (self.exemplar_points / size * 2).clamp(-3, 3)
        shape = (size / (self.geometry.context_size / 2)).log().expand_as(place)
        values = self.describe(torch.cat([features, inside, place, shape], 1))
        gate = (features * inside).sum((2, 3), keepdim=True) / inside.sum((2, 3), keepdim=True)
        keys = F.normalize(features.flatten(2), dim=1).transpose(1, 2)
        return Look(keys, values.flatten(2), gate)

    def compare(self, features: Tensor, look: Look) -> Tensor:
        """Each cell's likeness to each of an exemplar's, and what the likeliest of those hold."""
        cells = features.flatten(2)
        cosines = look.keys @ cells * (cells.square().sum(1, keepdim=True) + 1e-6).rsqrt()
        matched = look.values @ (cosines * self.sharpness.exp()).softmax(1)
        return torch.cat([cosines * 4, matched], 1).unflatten(2, features.shape[2:])

    def evidence(self, features: Tensor, look: Look) -> Tensor:
        """A search crop's (B, C, S, S) features to the (B, head_channels, S, S) that heads read."""
        parts = [self.compare(features, look), features, features * look.gate]
        return self.trunk(torch.cat(parts, 1))

    def scores_and_boxes(self, evidence: Tensor, size: Tensor) -> tuple[Tensor, Tensor]:
        offset, log_size = self.box_head(evidence).float().chunk(2, 1)
        centres = self.cell_points(evidence.shape[2]) + offset * self.geometry.stride
        boxes = torch.cat([centres, size * (log_size / 2).clamp(-3, 3).exp()], 1)
        return self.score_head(evidence)[:, 0].float(), boxes

    def cell_points(self, cells: int) -> Tensor:
        return self.points[:, :cells, :cells]

    def example_exemplar(self) -> dict[str, Tensor]:
        return {
            "exemplar": self.blank_crops(1, self.geometry.exemplar_size),
            "target_size": self.points.new_full((1, 2), self.geometry.context_size / 2),
        }

    def match_graphs(self, remembered: dict[str, Tensor], outputs: int) -> dict[str, Graph]:
        """The narrow and the wide search, which give the first `outputs` of a Prediction."""
        sides = {"match_narrow": self.geometry.narrow_size, "match": self.geometry.search_size}
        names = list(Prediction._fields[:outputs])
        return {
            name: Graph({"search": self.blank_crops(1, side), **remembered}, names)
            for name, side in sides.items()
        }


def as_size(target_size: Tensor) -> Tensor:
    """(B, 2) widths and heights to the (B, 2, 1, 1) that the head takes."""
    return target_size[..., None, None].clamp(min=2)
