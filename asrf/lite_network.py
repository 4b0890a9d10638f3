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
from asrf.slimming import slim_down
from asrf.srfb import SRFB
from followspot.networks.base import Graph
from followspot.networks.layers import MobileBackbone, conv_norm
from followspot.tracking.crops import CropGeometry

BACKBONE, CHANNELS, STRIDE = "mobilenetv4_conv_small.e2400_r224_in1k", 64, 16
NARROWING = 4 * STRIDE  # pixels by which a narrow search crop is smaller


class Template(NamedTuple):
    """All that matching needs of the first exemplar."""

    filters: tuple[Tensor, ...]  # MSRF's kernels and constants, if the network correlates
    look: Look
    size: Tensor  # (B, 2, 1, 1)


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
        slim: The form that `hybrid` runs, with about half of the hidden channels. Without MSRF it
            has no plain correlation either. SRFB and MSRF start by changing nothing, and MSRF's
            maps are averaged.
    """

    preset = "asrf-lite"
    usage = (
        "Run remember on the first frame. On each later one, run match or the faster match_narrow "
        "with its outputs, and take the best cell's box, preferring one near the last box. The "
        "recent_ inputs are refresh's outputs for a later box that scored well, or for the first."
    )

    def __init__(
        self,
        backbone: str = BACKBONE,
        search_size: int = 224,
        context_size: int = 112,
        channels: int = CHANNELS,
        head_channels: int = 96,
        srfb: bool = True,
        msrf: bool = True,
        recall: bool = False,
        slim: bool = False,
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
            **({"slim": True} if slim else {}),  # older files must still name their graphs
        )
        self.geometry = CropGeometry(
            EXEMPLAR_CELLS * STRIDE, search_size, context_size, search_size - NARROWING, STRIDE
        )
        # Checkpoints store the optimiser's state in the order in which these layers are made.
        self.backbone = MobileBackbone(backbone, channels)
        self.srfb = SRFB(channels, separable=True, residual=slim) if srfb else None
        self.msrf = MSRF(channels, gain=0.01, enabled=msrf) if msrf or not slim else None
        self.add_trunk(channels, head_channels)
        recall_inputs = EXEMPLAR_CELLS**2 + VALUE_CHANNELS + channels + head_channels
        self.recall = recall_head(recall_inputs) if recall else None
        self.add_heads(head_channels)
        if self.msrf:
            self.msrf_weight = nn.Parameter(torch.tensor(0.0 if slim else 0.05))
        self.slim = slim
        if slim:
            slim_down(self)

    def with_added_layers(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        optional = ("recall", "srfb", "msrf") if self.slim else ("recall",)
        own = self.state_dict()
        return {name: own[name] for name in own if name.startswith(optional)} | stored

    def embed(self, crops: Tensor) -> Tensor:
        features = self.backbone(crops)
        if self.srfb is None:
            return features
        return self.srfb(features) if self.slim else features + self.srfb(features)

    def template(self, exemplar: Tensor, target_size: Tensor) -> Template:
        """(B, 96, 96, 3) crops, and the (B, 2) size of the target in their middle."""
        features, size = self.embed(exemplar), as_size(target_size)
        return Template(self.msrf(features) if self.msrf else (), self.look(features, size), size)

    def predict(self, search: Tensor, template: Template, recent: Look) -> Prediction:
        features, branch_logits = self.embed(search), None
        evidence = self.evidence(features, template.look)
        logits, boxes = self.scores_and_boxes(evidence, template.size)
        if self.msrf:
            kernels, constants = template.filters
            padded = F.pad(features, (3, 2, 3, 2))  # the target's centre is exemplar cell 3
            branch_logits = correlate(kernels, constants, padded)
            branches = len(self.msrf.branch_names) if self.slim else 1
            logits = logits + self.msrf_weight / branches * branch_logits.sum(1)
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
        filters, look, size = self.template(exemplar, target_size)
        return *(fold(*filters) if filters else ()), *look, size

    def refresh(self, exemplar: Tensor, target_size: Tensor) -> Look:
        return self.look(self.embed(exemplar), as_size(target_size))

    def match(self, search: Tensor, *seen: Tensor) -> tuple[Tensor | None, ...]:
        """`seen` is `remember`'s outputs, then `refresh`'s."""
        *filters, keys, values, gate, size = seen[: -len(Look._fields)]
        template = Template(tuple(filters), Look(keys, values, gate), size)
        return self.predict(search, template, Look(*seen[-len(Look._fields) :]))[:4]

    match_narrow = match

    def graphs(self) -> dict[str, Graph]:
        exemplar = self.example_exemplar()
        first = [*(["kernels", "constants"] if self.msrf else []), *Look._fields, "size"]
        recent = [f"recent_{name}" for name in Look._fields]
        with torch.no_grad():
            seen = *self.remember(**exemplar), *self.refresh(**exemplar)
        return {
            "remember": Graph(exemplar, first),
            "refresh": Graph(exemplar, recent),
            **self.match_graphs(dict(zip(first + recent, seen, strict=True)), outputs=4),
        }
