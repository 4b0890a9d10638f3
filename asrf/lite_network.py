"""asrf-lite: SRFB and MSRF on a pretrained mobile backbone, with a box head."""

from typing import ClassVar, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from asrf.lite_tracker import NARROWING, RECENT
from asrf.msrf import MSRF, correlate, fold
from asrf.srfb import SRFB
from followspot.crops import CropGeometry
from followspot.layers import MobileBackbone, conv_norm
from followspot.network import Graph, Network

EXEMPLAR_CELLS = 6  # the size of MSRF's largest kernel
STRIDE = 16
VALUE_CHANNELS = 28


class Template(NamedTuple):
    """All that matching needs of an exemplar."""

    kernels: Tensor  # (B, branches, C, 6, 6)
    constants: Tensor  # (B, branches)
    keys: Tensor  # (B, 36, C), unit vectors
    values: Tensor  # (B, VALUE_CHANNELS, 36): each cell's look, and its place in the box
    gate: Tensor  # (B, C, 1, 1): the mean features inside the box
    size: Tensor  # (B, 2, 1, 1)


class Recent(NamedTuple):
    """What matching needs of a later look at the target."""

    keys: Tensor
    values: Tensor
    gate: Tensor


class Prediction(NamedTuple):
    logits: Tensor  # (B, S, S)
    boxes: Tensor  # (B, 4, S, S): centre x, centre y, w, h, in pixels of the search crop
    features: Tensor  # (B, S, S, C)
    recalled: Tensor  # (B, S, S): what the recent exemplar adds to the logits
    branch_logits: Tensor  # (B, branches, S, S)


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


def recall_head(inputs: int, channels: int = 48) -> nn.Sequential:
    last = nn.Conv2d(channels, 1, 1)
    nn.init.zeros_(last.weight)
    return nn.Sequential(conv_norm(inputs, channels), nn.ReLU(), Block(channels), last)


def cell_points(cells: int) -> Tensor:
    """(2, cells, cells): the x and y in a crop that each cell is centred on."""
    steps = torch.arange(cells) * float(STRIDE)
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))


class LiteNetwork(Network):
    """Scores every cell of one search crop and predicts a box from it.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        recall: Match a recent exemplar as well as the first.
    """

    preset = "asrf-lite"
    batchable = True
    usage = (
        "Run remember on the first frame. On each later one, run match or the faster match_narrow "
        "with its outputs, and take the best cell's box, preferring one near the last box. The "
        "recent_ inputs are remember's outputs for a later box that scored well, or for the first."
    )
    meanings: ClassVar = {
        "exemplar": "A crop of exemplar_size around the box.",
        "target_size": "The box's width and height, times the zoom.",
        "search": "A crop around the last box, at that box's zoom.",
        "logits": "Each cell's score, before the sigmoid.",
        "recalled": "What the recent exemplar adds to the logits. Add it times recall_weight.",
        "boxes": "Each cell's centre x, centre y, width and height, in pixels of the search crop.",
        "features": "Cell (row, column) is centred on the crop's 16 x (column, row).",
    }
    points: Tensor
    exemplar_points: Tensor

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        search_size: int = 224,
        context_size: int = 112,
        channels: int = 64,
        head_channels: int = 96,
        srfb: bool = True,
        msrf: bool = True,
        recall: bool = False,
    ) -> None:
        super().__init__(
            backbone=backbone,
            search_size=search_size,
            context_size=context_size,
            channels=channels,
            head_channels=head_channels,
            srfb=srfb,
            msrf=msrf,
            recall=recall,
        )
        self.geometry = CropGeometry(EXEMPLAR_CELLS * STRIDE, search_size, context_size)
        self.backbone = MobileBackbone(backbone, channels)
        self.srfb = SRFB(channels, separable=True) if srfb else None
        self.msrf = MSRF(channels, gain=0.01, enabled=msrf)
        self.describe = nn.Sequential(
            nn.Conv2d(channels + 5, 64, 1), nn.ReLU(), nn.Conv2d(64, VALUE_CHANNELS, 1)
        )
        self.sharpness = nn.Parameter(torch.tensor(2.3))
        evidence = EXEMPLAR_CELLS**2 + VALUE_CHANNELS + 2 * channels
        self.trunk = nn.Sequential(
            conv_norm(evidence, head_channels),
            nn.ReLU(),
            Block(head_channels),
            Block(head_channels),
        )
        self.recall = recall_head(evidence - channels + head_channels) if recall else None
        self.score_head = nn.Sequential(Block(head_channels), nn.Conv2d(head_channels, 1, 1))
        self.box_head = nn.Sequential(Block(head_channels), nn.Conv2d(head_channels, 4, 1))
        self.msrf_weight = nn.Parameter(torch.tensor(0.05))
        nn.init.constant_(self.score_head.get_parameter("1.bias"), -3)
        nn.init.normal_(self.box_head.get_parameter("1.weight"), std=0.01)
        exemplar_points = cell_points(EXEMPLAR_CELLS) - self.geometry.exemplar_size / 2
        self.register_buffer("points", cell_points(search_size // STRIDE), persistent=False)
        self.register_buffer("exemplar_points", exemplar_points, persistent=False)

    def added_layers(self) -> dict[str, Tensor]:
        return self.recall.state_dict(prefix="recall.") if self.recall else {}

    def embed(self, crops: Tensor) -> Tensor:
        features = self.backbone(crops)
        return features if self.srfb is None else features + self.srfb(features)

    def template(self, exemplar: Tensor, size: Tensor) -> Template:
        """(B, 96, 96, 3) crops, and the (B, 2) size of the target in their middle."""
        features, size = self.embed(exemplar), size[..., None, None].clamp(min=2)
        inside = ((size / 2 - self.exemplar_points.abs()) / STRIDE + 0.5).clamp(0, 1)
        inside = inside[:, :1] * inside[:, 1:]
        place = (self.exemplar_points / size * 2).clamp(-3, 3)
        shape = (size / (self.geometry.context_size / 2)).log().expand_as(place)
        values = self.describe(torch.cat([features, inside, place, shape], 1))
        gate = (features * inside).sum((2, 3), keepdim=True) / inside.sum((2, 3), keepdim=True)
        keys = F.normalize(features.flatten(2), dim=1).transpose(1, 2)
        kernels, constants = self.msrf(features)
        return Template(kernels, constants, keys, values.flatten(2), gate, size)

    def _compare(self, features: Tensor, seen: Template | Recent) -> Tensor:
        """Each cell's likeness to each of an exemplar's, and what the likeliest of those hold."""
        cells = features.flatten(2)
        cosines = seen.keys @ cells * (cells.square().sum(1, keepdim=True) + 1e-6).rsqrt()
        matched = seen.values @ (cosines * self.sharpness.exp()).softmax(1)
        return torch.cat([cosines * 4, matched], 1).unflatten(2, features.shape[2:])

    def predict(self, search: Tensor, template: Template, recent: Recent) -> Prediction:
        features = self.embed(search)
        padded = F.pad(features, (3, 2, 3, 2))  # the target's centre is exemplar cell 3
        branch_logits = correlate(template.kernels, template.constants, padded)
        evidence = [self._compare(features, template), features, features * template.gate]
        shared = self.trunk(torch.cat(evidence, 1))
        logits = self.score_head(shared)[:, 0].float() + self.msrf_weight * branch_logits.sum(1)
        offset, log_size = self.box_head(shared).float().chunk(2, 1)
        size = template.size * (log_size / 2).clamp(-3, 3).exp()
        boxes = torch.cat([self.cell_points(search) + offset * STRIDE, size], 1)
        recalled = self._recalled(features, shared, recent)
        return Prediction(logits, boxes, features.permute(0, 2, 3, 1), recalled, branch_logits)

    def _recalled(self, features: Tensor, shared: Tensor, recent: Recent) -> Tensor:
        """A recent exemplar only corrects scores, so that its errors cannot add up in the boxes."""
        if self.recall is None:
            return torch.zeros_like(features[:, 0]).float()
        evidence = torch.cat([self._compare(features, recent), features * recent.gate, shared], 1)
        return self.recall(evidence.detach())[:, 0].float()

    def cell_points(self, search: Tensor) -> Tensor:
        cells = search.shape[1] // STRIDE
        return self.points[:, :cells, :cells]

    def forward(
        self, exemplar: Tensor, size: Tensor, search: Tensor, *recent: Tensor
    ) -> Prediction:
        """`recent` is a later exemplar and the target's size in it. The default is the first."""
        template = self.template(exemplar, size)
        with torch.no_grad():
            later = self.template(*recent) if recent and self.recall else template
        return self.predict(search, template, Recent(*later[RECENT]))

    def remember(self, exemplar: Tensor, target_size: Tensor) -> tuple[Tensor, ...]:
        kernels, constants, *rest = self.template(exemplar, target_size)
        return *fold(kernels, constants), *rest

    def match(self, search: Tensor, *seen: Tensor) -> tuple[Tensor, ...]:
        """`seen` is `remember`'s outputs, then their RECENT part for a later exemplar."""
        split = len(Template._fields)
        return self.predict(search, Template(*seen[:split]), Recent(*seen[split:]))[:4]

    match_narrow = match

    def graphs(self) -> dict[str, Graph]:
        sides = self.geometry.search_size - NARROWING, self.geometry.search_size
        exemplar = {
            "exemplar": self.blank_crops(1, self.geometry.exemplar_size),
            "target_size": self.points.new_full((1, 2), self.geometry.context_size / 2),
        }
        recent_names = [f"recent_{name}" for name in Recent._fields]
        with torch.no_grad():
            outputs = self.remember(**exemplar)
        seen = dict(zip([*Template._fields, *recent_names], outputs + outputs[RECENT], strict=True))
        narrow, wide = (
            Graph({"search": self.blank_crops(1, side), **seen}, list(Prediction._fields[:4]))
            for side in sides
        )
        return {
            "remember": Graph(exemplar, list(Template._fields)),
            "match_narrow": narrow,
            "match": wide,
        }
