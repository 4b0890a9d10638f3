"""The first stage of dfcnet-lite: features from which one frame is enough to learn a target."""

from pathlib import Path

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from dfcnet.lite_network import DfcnetLiteNetwork
from dfcnet.regression import Ridge, box_errors
from dfcnet.sampling import AROUND, RESHAPING
from followspot.boxes import Box, overlap
from followspot.tracking.crops import CropGeometry
from followspot.training.module import TrackerModule
from followspot.training.schedule import with_warm_cosine

NEAR, FAR = 48, 96  # boxes in a view
SHARPNESS = 12


class TransferModule(TrackerModule):
    """Linear maps to a box's error and overlap are fitted on the exemplar, in closed form.
    Their errors on the search crop train the backbone.

    Args:
        backbone: The name of one of timm's MobileNets.
        backbone_weights: A weights file or preset whose backbone to start from, such as asrf-lite.
            Without one, the ImageNet weights are downloaded.
    """

    network: DfcnetLiteNetwork

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        backbone_weights: Path | None = None,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 3e-4,
    ) -> None:
        super().__init__(DfcnetLiteNetwork(backbone))
        self.geometry = CropGeometry(176, 224, self.geometry.context_size)
        self.learning_rate = learning_rate
        self.backbone_learning_rate = backbone_learning_rate
        self.needs_download = backbone_weights is None
        self.network.to(memory_format=torch.channels_last)
        self.network.backbone.freeze_costly_layers()
        self.network.head.requires_grad_(False)
        if backbone_weights:
            self.borrow_layers(
                backbone_weights, ("backbone.early.", "backbone.late."), self.network
            )

    def start_afresh(self) -> None:
        if self.needs_download:
            self.network.backbone.load_pretrained()

    def samples(
        self, views: Tensor, targets: list[Box], rng: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Features and overlaps of NEAR + FAR boxes in each view, and the near ones' errors."""
        area = Box(0, 0, *views.shape[1:3])
        boxes = np.array(
            [[*RESHAPING(rng, box, NEAR, area), *AROUND(rng, box, FAR, area)] for box in targets]
        )
        features = self.network(views, boxes)
        errors = np.stack(list(map(box_errors, boxes[:, :NEAR], targets)))
        overlaps = overlap(boxes, np.array(targets)[:, None])[..., None]
        return (
            features,
            torch.from_numpy(overlaps).to(features),
            torch.from_numpy(errors).to(features),
        )

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        rng = np.random.default_rng([self.global_step, self.global_rank])
        middle = [self.geometry.exemplar_size / 2] * 2
        first = [Box.around(middle, size) for size in batch["exemplar_size"].tolist()]
        known, known_overlaps, known_errors = self.samples(batch["exemplar"], first, rng)
        later = [Box(*box) for box in batch["box"].tolist()]
        features, overlaps, errors = self.samples(batch["search"], later, rng)
        with torch.autocast(self.device.type, enabled=False):
            scores = Ridge(known, known_overlaps, NEAR + FAR)(features)
            corrections = Ridge(known[:, :NEAR], known_errors, NEAR)(features[:, :NEAR])
        present = batch["present"][:, None, None]
        on_target = (SHARPNESS * scores).softmax(1)[:, :NEAR].sum(1, keepdim=True)
        losses = {
            "train/box_loss": (present * (corrections - errors).abs()).mean(),
            "train/overlap_loss": (scores - present * overlaps).square().mean(),
            "train/rank_loss": -(present * (on_target + 1e-4).log()).mean(),
        }
        self.log_dict(losses)
        loss = torch.stack(list(losses.values())) @ scores.new_tensor([4, 8, 1])
        self.log("train/loss", loss, prog_bar=True)
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        backbone = self.network.backbone
        groups: list[dict] = [
            {"params": [*backbone.project_early.parameters(), *backbone.project_late.parameters()]},
            {"params": list(backbone.late.parameters()), "lr": self.backbone_learning_rate},
        ]
        optimizer = torch.optim.AdamW(
            groups, self.learning_rate, (0.9, 0.99), weight_decay=0, foreach=True
        )
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
