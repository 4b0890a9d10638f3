"""asrf-lite: SRFB and MSRF on a pretrained mobile backbone, with a box head."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from asrf.box_head import (
    EXEMPLAR_CELLS,
    VALUE_CHANNELS,
    Block,
    BoxHeadNetwork,
    Look,
    Prediction,
    as_size,
)
from asrf.msrf import MSRF, correlate, fold
from asrf.srfb import SRFB
from followspot.networks.base import Graph
from followspot.networks.layers import MobileBackbone, conv_norm
from followspot.tracking.crops import CropGeometry

STRIDE = 16
NARROWING = 4 * STRIDE  # pixels by which a narrow search crop is smaller


class Template(NamedTuple):
    """All that matching needs of the first exemplar: MSRF's filters, a Look and the size."""

    kernels: Tensor  # (B, branches, C, 6, 6)
    constants: Tensor  # (B, branches)
    keys: Tensor
    values: Tensor
    gate: Tensor
    size: Tensor  # (B, 2, 1, 1)

    @property
    def look(self) -> Look:
        return Look(self.keys, self.values, self.gate)


def recall_head(inputs: int, channels: int = 48) -> nn.Sequential:
    last = nn.Conv2d(channels, 1, 1)
    nn.init.zeros_(last.weight)
    return nn.Sequential(conv_norm(inputs, channels), nn.ReLU(), Block(channels), last)


class AsrfLiteNetwork(BoxHeadNetwork):
    """Scores every cell of one search crop and predicts a box from it.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        recall: Match a recent exemplar as well as the first.
    """

    preset = "asrf-lite"
    usage = (
        "Run remember on the first frame. On each later one, run match or the faster match_narrow "
        "with its outputs, and take the best cell's box, preferring one near the last box. The "
        "recent_ inputs are refresh's outputs for a later box that scored well, or for the first."
    )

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
        self.geometry = CropGeometry(
            EXEMPLAR_CELLS * STRIDE, search_size, context_size, search_size - NARROWING, STRIDE
        )
        # Checkpoints store the optimiser's state in the order in which these layers are made.
        self.backbone = MobileBackbone(backbone, channels)
        self.srfb = SRFB(channels, separable=True) if srfb else None
        self.msrf = MSRF(channels, gain=0.01, enabled=msrf)
        self.add_trunk(channels, head_channels)
        recall_inputs = EXEMPLAR_CELLS**2 + VALUE_CHANNELS + channels + head_channels
        self.recall = recall_head(recall_inputs) if recall else None
        self.add_heads(head_channels)
        self.msrf_weight = nn.Parameter(torch.tensor(0.05))

    def added_layers(self) -> dict[str, Tensor]:
        return self.recall.state_dict(prefix="recall.") if self.recall else {}

    def embed(self, crops: Tensor) -> Tensor:
        features = self.backbone(crops)
        return features if self.srfb is None else features + self.srfb(features)

    def template(self, exemplar: Tensor, target_size: Tensor) -> Template:
        """(B, 96, 96, 3) crops, and the (B, 2) size of the target in their middle."""
        features, size = self.embed(exemplar), as_size(target_size)
        kernels, constants = self.msrf(features)
        return Template(kernels, constants, *self.look(features, size), size)

    def predict(self, search: Tensor, template: Template, recent: Look) -> Prediction:
        features = self.embed(search)
        padded = F.pad(features, (3, 2, 3, 2))  # the target's centre is exemplar cell 3
        branch_logits = correlate(template.kernels, template.constants, padded)
        evidence = self.evidence(features, template.look)
        logits, boxes = self.scores_and_boxes(evidence, template.size)
        logits = logits + self.msrf_weight * branch_logits.sum(1)
        recalled = self._recalled(features, evidence, recent)
        return Prediction(logits, boxes, features.permute(0, 2, 3, 1), recalled, branch_logits)

    def _recalled(self, features: Tensor, evidence: Tensor, recent: Look) -> Tensor:
        """A recent exemplar only corrects scores, so that its errors cannot add up in the boxes."""
        if self.recall is None:
            return torch.zeros_like(features[:, 0]).float()
        parts = [self.compare(features, recent), features * recent.gate, evidence]
        return self.recall(torch.cat(parts, 1).detach())[:, 0].float()

    def forward(
        self, exemplar: Tensor, size: Tensor, search: Tensor, *recent: Tensor
    ) -> Prediction:
        """`recent` is a later exemplar and the target's size in it. The default is the first."""
        template = self.template(exemplar, size)
        with torch.no_grad():
            later = self.refresh(*recent) if recent and self.recall else template.look
        return self.predict(search, template, later)

    def remember(self, exemplar: Tensor, target_size: Tensor) -> tuple[Tensor, ...]:
        kernels, constants, *rest = self.template(exemplar, target_size)
        return *fold(kernels, constants), *rest

    def refresh(self, exemplar: Tensor, target_size: Tensor) -> Look:
        return self.look(self.embed(exemplar), as_size(target_size))

    def match(self, search: Tensor, *seen: Tensor) -> tuple[Tensor | None, ...]:
        """`seen` is `remember`'s outputs, then `refresh`'s."""
        split = len(Template._fields)
        return self.predict(search, Template(*seen[:split]), Look(*seen[split:]))[:4]

    match_narrow = match

    def graphs(self) -> dict[str, Graph]:
        exemplar = self.example_exemplar()
        first, recent = list(Template._fields), [f"recent_{name}" for name in Look._fields]
        with torch.no_grad():
            seen = *self.remember(**exemplar), *self.refresh(**exemplar)
        return {
            "remember": Graph(exemplar, first),
            "refresh": Graph(exemplar, recent),
            **self.match_graphs(dict(zip(first + recent, seen, strict=True)), outputs=4),
        }
