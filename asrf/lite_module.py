"""Training asrf-lite."""

from pathlib import Path

import torch
import torch.nn.functional as F
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from asrf.lite_network import LiteNetwork
from asrf.lite_tracker import NARROWING
from asrf.losses import POSITIVE_RADIUS, balanced_logistic_loss, head_losses
from asrf.siamese_module import SiameseModule
from followspot.presets import find_weights
from followspot.training.schedule import with_warm_cosine
from followspot.weights_file import WeightsFile

BOX_WEIGHT = 3.0


def narrowed(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Smaller search crops, in which each target is off centre by a share of what it was."""
    box, side = batch["box"], batch["search"].shape[1]
    shift = box[:, :2] + box[:, 2:] / 2 - side / 2
    corners = (NARROWING / 2 + 0.4 * shift).clamp(0, NARROWING).long()
    crops = [
        crop[top : top + side - NARROWING, left : left + side - NARROWING]
        for crop, (left, top) in zip(batch["search"], corners.tolist(), strict=True)
    ]
    return batch | {"search": torch.stack(crops), "box": box - F.pad(corners, (0, 2))}


class LiteModule(SiameseModule):
    """asrf-lite. The backbone's BatchNorm statistics and its early stages are frozen.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        recall: Match a recent exemplar too. By default, only if `initial_weights` do.
        narrow: Cut every other batch's search crops down to the size of a narrow search.
        freeze_statistics_at: The share of training after which BatchNorm works as in tracking.
        pretrained: Download the backbone's ImageNet weights, unless other weights are loaded.
        initial_weights: A weights file, checkpoint or preset to start from.
    """

    network: LiteNetwork

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        search_size: int = 224,
        context_size: int = 112,
        srfb: bool = True,
        msrf: bool = True,
        recall: bool | None = None,
        narrow: bool = False,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 4e-4,
        weight_decay: float = 0.05,
        freeze_statistics_at: float = 0.85,
        pretrained: bool = True,
        initial_weights: Path | None = None,
    ) -> None:
        if recall is None and initial_weights:
            arguments = WeightsFile.open(find_weights(initial_weights)).record["arguments"]
            recall = arguments.get("recall")
        network = LiteNetwork(
            backbone, search_size, context_size, srfb=srfb, msrf=msrf, recall=bool(recall)
        )
        super().__init__(network, initial_weights)
        self.learning_rate, self.backbone_learning_rate = learning_rate, backbone_learning_rate
        self.weight_decay, self.narrow = weight_decay, narrow
        self.freeze_statistics_at = freeze_statistics_at
        self.needs_imagenet = pretrained and not initial_weights
        network.to(memory_format=torch.channels_last)
        network.backbone.freeze_costly_layers()

    def setup(self, stage: str) -> None:
        if stage == "fit" and self.needs_imagenet:
            self.network.backbone.load_pretrained()

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        if self.narrow and index % 2:
            batch = narrowed(batch)
        recent = [batch[key] for key in ("recent", "recent_size") if key in batch]
        logits, boxes, _, recalled, branch_logits = self.network(
            batch["exemplar"], batch["exemplar_size"], batch["search"], *recent
        )
        corner, size = batch["box"][..., None, None].chunk(2, 1)
        centre, present = corner + size / 2, batch["present"]
        distances = (self.network.cell_points(batch["search"]) - centre).norm(dim=1)
        truth = torch.cat([centre, size], 1)
        parts = head_losses(logits, boxes, truth, distances, present)
        positive = (distances <= POSITIVE_RADIUS) & present[:, None, None]
        branch_losses = balanced_logistic_loss(branch_logits, positive)
        loss = parts["score_loss"] + BOX_WEIGHT * parts["box_loss"] + branch_losses.mean()
        if self.network.recall:
            both = head_losses(logits.detach() + recalled, boxes, truth, distances, present)
            parts["recall_loss"] = both["score_loss"]
            loss = loss + parts["recall_loss"]
        self.log_dict({f"train/{name}": value for name, value in parts.items()})
        self.log_step(loss, branch_losses, batch["search"], logits)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        pretrained = set(self.network.backbone.late.parameters())
        own: list[nn.Parameter] = [
            p for p in self.parameters() if p.requires_grad and p not in pretrained
        ]
        groups: list[dict] = [
            {"params": [p for p in own if p.ndim > 1]},
            {"params": [p for p in own if p.ndim <= 1], "weight_decay": 0},
            {
                "params": list(self.network.backbone.late.parameters()),
                "lr": self.backbone_learning_rate,
                "weight_decay": 0,
            },
        ]
        optimizer = torch.optim.AdamW(
            groups, self.learning_rate, (0.9, 0.99), weight_decay=self.weight_decay, foreach=True
        )
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
