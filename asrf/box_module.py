"""Training a network with a box head."""

from pathlib import Path

import torch
import torch.nn.functional as F
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from asrf.box_head import BoxHeadNetwork, Prediction
from asrf.losses import POSITIVE_RADIUS, balanced_logistic_loss, box_loss, cell_targets, score_loss
from asrf.siamese_module import SiameseModule
from followspot.training.schedule import with_warm_cosine

BOX_WEIGHT = 3.0


def narrowed(batch: dict[str, Tensor], side: int) -> dict[str, Tensor]:
    """Smaller search crops, in which each target is off centre by a share of what it was."""
    box, full_side = batch["box"], batch["search"].shape[1]
    shift, margin = box[:, :2] + box[:, 2:] / 2 - full_side / 2, full_side - side
    corners = (margin / 2 + 0.4 * shift).clamp(0, margin).long()
    crops = [
        crop[top : top + side, left : left + side]
        for crop, (left, top) in zip(batch["search"], corners.tolist(), strict=True)
    ]
    return batch | {"search": torch.stack(crops), "box": box - F.pad(corners, (0, 2))}


class BoxHeadModule(SiameseModule):
    """Trains the head, and the backbone's late layers at their own rate."""

    network: BoxHeadNetwork

    def __init__(
        self,
        network: BoxHeadNetwork,
        narrow: bool,
        learning_rate: float,
        backbone_learning_rate: float,
        weight_decay: float,
        freeze_statistics_at: float,
        pretrained: bool,
        initial_weights: Path | None,
    ) -> None:
        super().__init__(network, initial_weights)
        self.learning_rate, self.backbone_learning_rate = learning_rate, backbone_learning_rate
        self.weight_decay, self.narrow = weight_decay, narrow
        self.freeze_statistics_at = freeze_statistics_at
        self.needs_download = pretrained and not initial_weights
        network.to(memory_format=torch.channels_last)
        network.backbone.freeze_costly_layers()

    def start_afresh(self) -> None:
        if self.needs_download:
            self.network.backbone.load_pretrained()

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        if self.narrow and index % 2:
            batch = narrowed(batch, self.geometry.narrow_size)
        recent = [batch[key] for key in ("recent", "recent_size") if key in batch]
        prediction = self.network(
            batch["exemplar"], batch["exemplar_size"], batch["search"], *recent
        )
        loss = self.loss(prediction, batch)
        self.log_step(loss, batch["search"], prediction.logits)
        return loss

    def loss(self, prediction: Prediction, batch: dict[str, Tensor]) -> Tensor:
        logits, boxes, _, recalled, branch_logits = prediction
        corner, size = batch["box"][..., None, None].chunk(2, 1)
        centre, present = corner + size / 2, batch["present"]
        distances = (self.network.cell_points(logits.shape[1]) - centre).norm(dim=1)
        targets = cell_targets(boxes, torch.cat([centre, size], 1), distances, present)
        parts = {"score_loss": score_loss(logits, targets), "box_loss": box_loss(targets)}
        loss = parts["score_loss"] + BOX_WEIGHT * parts["box_loss"]
        if branch_logits is not None:
            positive = (distances <= POSITIVE_RADIUS) & present[:, None, None]
            branch_losses = balanced_logistic_loss(branch_logits, positive)
            self.log_branches(branch_losses)
            loss = loss + branch_losses.mean()
        if recalled is not None and recalled.requires_grad:
            parts["recall_loss"] = score_loss(logits.detach() + recalled, targets)
            loss = loss + parts["recall_loss"]
        parts["iou"] = targets.mean_iou
        self.log_parts(parts)
        return loss

    def backbone_parameters(self) -> list[nn.Parameter]:
        """Those that learn at the backbone's rate."""
        return list(self.network.backbone.late.parameters())

    def configure_optimizers(self) -> OptimizerLRScheduler:
        late = self.backbone_parameters()
        pretrained = set(late)
        own: list[nn.Parameter] = [
            p for p in self.parameters() if p.requires_grad and p not in pretrained
        ]
        groups: list[dict] = [
            {"params": [p for p in own if p.ndim > 1]},
            {"params": [p for p in own if p.ndim <= 1], "weight_decay": 0},
            {"params": late, "lr": self.backbone_learning_rate, "weight_decay": 0},
        ]
        optimizer = torch.optim.AdamW(
            groups, self.learning_rate, (0.9, 0.99), weight_decay=self.weight_decay, foreach=True
        )
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
