"""asrf-lite learns from a larger network's features, scores and boxes, and from the truth."""

from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from asrf.box_head import Prediction
from asrf.lite_module import LiteModule
from followspot.presets.loading import resolve


class DistilModule(LiteModule):
    """
    Args:
        teacher: precise, asrf-lite, or a weights file of either network.
        feature_weight: Of the loss on features. That on scores and boxes has a weight of 1.
    """

    def __init__(
        self, teacher: Path = Path("precise"), feature_weight: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        preset, weights, _ = resolve(teacher, bare=True)
        self.teacher: Any = preset.build_network(weights).requires_grad_(False)
        self.trained_on.update(weights.record["trained_on"])
        self.feature_weight = feature_weight
        own, taught = (each.arguments["channels"] for each in (self.network, self.teacher))
        self.probe = nn.Linear(own, taught)
        if own == taught:  # a pruned student starts with its teacher's features
            nn.init.eye_(self.probe.weight)

    @torch.no_grad()
    def teach(self, batch: dict[str, Tensor]) -> Prediction:
        """The teacher's answer for each of the student's cells, in the student's pixels."""
        theirs = self.teacher.geometry
        zoom = theirs.stride / self.geometry.stride
        shift = round(theirs.cell_offset / zoom - self.geometry.cell_offset)
        exemplar, search = (
            _resized(batch[key], zoom, by) for key, by in (("exemplar", 0), ("search", shift))
        )
        logits, boxes, features, *_ = self.teacher.eval()(
            exemplar, batch["exemplar_size"] * zoom, search
        )
        centres, sizes = (boxes / zoom).chunk(2, 1)
        return Prediction(logits, torch.cat([centres - shift, sizes], 1), features)

    def loss(self, prediction: Prediction, batch: dict[str, Tensor]) -> Tensor:
        taught = self.teach(batch)
        scores = taught.logits.sigmoid()
        gaps = (prediction.logits.sigmoid() - scores).square()
        errors = F.binary_cross_entropy_with_logits(prediction.logits, scores, reduction="none")
        misses = ((prediction.boxes - taught.boxes).abs() / taught.boxes[:, [2, 3, 2, 3]]).mean(1)
        cosines = F.cosine_similarity(self.probe(prediction.features), taught.features, -1).float()
        parts = {
            "taught_score_loss": (errors * gaps).sum() / len(scores),
            "taught_box_loss": (misses * scores.square()).sum() / scores.square().sum(),
            "taught_feature_loss": self.feature_weight * (1 - cosines).mean(),
        }
        self.log_parts(parts)
        return super().loss(prediction, batch) + torch.stack(list(parts.values())).sum()


def _resized(crops: Tensor, zoom: float, shift: int) -> Tensor:
    """(B, P, P, 3) crops, moved `shift` pixels down and right, and then scaled."""
    if zoom == 1 and not shift:
        return crops
    pixels = F.pad(crops.permute(0, 3, 1, 2).float(), (shift, -shift, shift, -shift), "replicate")
    side = round(crops.shape[1] * zoom)
    return F.interpolate(pixels, (side, side), mode="bilinear").permute(0, 2, 3, 1)
