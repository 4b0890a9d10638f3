"""Training features from which one frame is enough to learn a target."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from dfcnet.distillation import FEATURE_RMS, rms, size_loss
from dfcnet.lite_network import DfcnetLiteNetwork
from dfcnet.network import MdnetNetwork
from dfcnet.regression import Ridge, box_errors
from dfcnet.sampling import AROUND, RESHAPING
from followspot.boxes import Box, overlap
from followspot.tracking.crops import CropGeometry
from followspot.training.module import TrackerModule, stored_arguments
from followspot.training.schedule import muon, with_warm_cosine

SHARPNESS, ERROR_WEIGHT, SIZE_WEIGHT = 12, 8, 10
HIDDEN_RMS = 1.0  # of fc5


class Samples(NamedTuple):
    """Of near and then far boxes, in each of B views."""

    features: Tensor  # (B, near + far, D)
    overlaps: Tensor  # (B, near + far, 1)
    errors: Tensor  # (B, near, 4)


class RidgeModule(TrackerModule):
    """Linear maps to a box's error and overlap are fitted on the exemplar, in closed form.
    Their errors on the search crop train the features.
    """

    near: int  # boxes in a view
    far: int

    def features(self, views: Tensor, boxes: np.ndarray) -> Tensor:
        return self.network(views, boxes)

    def priors(self) -> tuple[Tensor | None, Tensor | None]:
        """What the weights of the maps to errors and to overlaps shrink towards."""
        return None, None

    def added_loss(
        self, batch: dict[str, Tensor], known: Samples, later: Samples
    ) -> Tensor | float:
        return 0.0

    def samples(self, views: Tensor, targets: list[Box], rng: np.random.Generator) -> Samples:
        area = Box(0, 0, *views.shape[1:3])
        near = np.stack([RESHAPING(rng, box, self.near, area) for box in targets])
        far = np.stack([AROUND(rng, box, self.far, area) for box in targets])
        boxes = np.concatenate([near, far], 1)
        features = self.features(views, boxes)
        errors = np.stack(list(map(box_errors, near, targets)))
        overlaps = overlap(boxes, np.array(targets)[:, None])[..., None]
        return Samples(
            features,
            torch.from_numpy(overlaps).to(features),
            torch.from_numpy(errors).to(features),
        )

    def overlap_losses(
        self, known: Samples, later: Samples, present: Tensor, prior: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The error of the predicted overlaps, and of their ranking of near above far boxes."""
        with torch.autocast(self.device.type, enabled=False):
            ridge = Ridge(known.features, known.overlaps, self.near + self.far, prior)
            scores = ridge(later.features)
        present = present[:, None, None]
        on_target = (SHARPNESS * scores).softmax(1)[:, : self.near].sum(1, keepdim=True)
        error = (scores - present * later.overlaps).square().mean()
        return error, -(present * (on_target + 1e-4).log()).mean()

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        rng, near = np.random.default_rng([self.global_step, self.global_rank]), self.near
        middle = [self.geometry.exemplar_size / 2] * 2
        first = [Box.around(middle, size) for size in batch["exemplar_size"].tolist()]
        known = self.samples(batch["exemplar"], first, rng)
        later = self.samples(batch["search"], [Box(*box) for box in batch["box"].tolist()], rng)
        box_prior, overlap_prior = self.priors()
        with torch.autocast(self.device.type, enabled=False):
            ridge = Ridge(known.features[:, :near], known.errors, near, box_prior)
            corrections = ridge(later.features[:, :near])
        present = batch["present"]
        box_loss = (present[:, None, None] * (corrections - later.errors).abs()).mean()
        overlap_loss, rank_loss = self.overlap_losses(known, later, present, overlap_prior)
        loss = ERROR_WEIGHT * (box_loss + overlap_loss) + rank_loss
        parts = {"box_loss": box_loss, "overlap_loss": overlap_loss, "rank_loss": rank_loss}
        self.log_dict({f"train/{name}": value for name, value in parts.items()})
        self.log("train/loss", loss, prog_bar=True)
        return loss + self.added_loss(batch, known, later)


class TransferModule(RidgeModule):
    """dfcnet-lite's features.

    Args:
        backbone: The name of one of timm's MobileNets.
        backbone_weights: A weights file or preset whose backbone to start from, such as asrf-lite.
            Without one, the ImageNet weights are downloaded.
        priors: Also train a start for each video's regressors.
    """

    network: DfcnetLiteNetwork
    near, far = 48, 128

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        backbone_weights: Path | None = None,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 3e-4,
        priors: bool = False,
    ) -> None:
        super().__init__(DfcnetLiteNetwork(backbone, priors=priors))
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

    def priors(self) -> tuple[Tensor | None, Tensor | None]:
        return self.network.box_prior, self.network.overlap_prior

    def configure_optimizers(self) -> OptimizerLRScheduler:
        backbone = self.network.backbone
        groups: list[dict] = [
            {"params": [*backbone.project_early.parameters(), *backbone.project_late.parameters()]},
            {"params": list(backbone.late.parameters()), "lr": self.backbone_learning_rate},
        ]
        if self.network.box_prior is not None:
            groups.append({"params": list(self.priors()), "lr": self.learning_rate / 30})
        optimizer = torch.optim.AdamW(
            groups, self.learning_rate, (0.9, 0.99), weight_decay=0, foreach=True
        )
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)


class MdnetTransferModule(RidgeModule):
    """MDNet's conv2 to fc5. Unlike multi-domain pretraining, this can learn from photos.

    Args:
        initial_weights: A weights file, checkpoint or preset to start from.
        learning_rate: Muon's, at its peak.
    """

    network: MdnetNetwork
    near, far = 14, 14

    def __init__(self, initial_weights: Path, learning_rate: float = 3e-3) -> None:
        super().__init__(MdnetNetwork(**stored_arguments(initial_weights)), initial_weights)
        self.geometry = CropGeometry(256, 256, self.geometry.context_size)
        self.learning_rate = learning_rate
        self.network.to(memory_format=torch.channels_last)
        self.network.conv1.requires_grad_(False)

    def features(self, views: Tensor, boxes: np.ndarray) -> Tensor:
        return self.network(views, boxes).float() / FEATURE_RMS

    def through_head(self, samples: Samples, noise: torch.Generator | None) -> Samples:
        hidden = self.network.head.hidden(samples.features * FEATURE_RMS, noise)
        return samples._replace(features=hidden.float())

    def added_loss(self, batch: dict[str, Tensor], known: Samples, later: Samples) -> Tensor:
        """The same task for fc5, which learns with dropout and scores without, as in tracking."""
        noise = torch.Generator(self.device).manual_seed(self.global_step)
        learnt, scored = self.through_head(known, noise), self.through_head(later, None)
        error, rank_loss = self.overlap_losses(learnt, scored, batch["present"])
        self.log_dict({"train/head_overlap_loss": error, "train/head_rank_loss": rank_loss})
        sizes = size_loss(later.features, 1) + size_loss(scored.features, HIDDEN_RMS)
        self.log_dict({"train/rms": rms(later.features), "train/head_rms": rms(scored.features)})
        return ERROR_WEIGHT * error + rank_loss + SIZE_WEIGHT * sizes

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = muon(self.parameters(), self.learning_rate)
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
