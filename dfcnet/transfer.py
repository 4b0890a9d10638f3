"""Training features from which one frame is enough to learn a target."""

from pathlib import Path

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from dfcnet.distillation import FEATURE_RMS, size_loss
from dfcnet.lite_network import DfcnetLiteNetwork
from dfcnet.network import MdnetNetwork
from dfcnet.regression import Ridge, box_errors
from dfcnet.sampling import AROUND, RESHAPING
from followspot.boxes import Box, overlap
from followspot.tracking.crops import CropGeometry
from followspot.training.module import TrackerModule, stored_arguments
from followspot.training.schedule import muon, with_warm_cosine

SHARPNESS = 12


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

    def feature_loss(self, features: Tensor) -> Tensor | float:
        return 0.0

    def samples(
        self, views: Tensor, targets: list[Box], rng: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Features and overlaps of near and far boxes in each view, and the near ones' errors."""
        area = Box(0, 0, *views.shape[1:3])
        near = np.stack([RESHAPING(rng, box, self.near, area) for box in targets])
        far = np.stack([AROUND(rng, box, self.far, area) for box in targets])
        boxes = np.concatenate([near, far], 1)
        features = self.features(views, boxes)
        errors = np.stack(list(map(box_errors, near, targets)))
        overlaps = overlap(boxes, np.array(targets)[:, None])[..., None]
        return (
            features,
            torch.from_numpy(overlaps).to(features),
            torch.from_numpy(errors).to(features),
        )

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        rng, near = np.random.default_rng([self.global_step, self.global_rank]), self.near
        middle = [self.geometry.exemplar_size / 2] * 2
        first = [Box.around(middle, size) for size in batch["exemplar_size"].tolist()]
        known, known_overlaps, known_errors = self.samples(batch["exemplar"], first, rng)
        later = [Box(*box) for box in batch["box"].tolist()]
        features, overlaps, errors = self.samples(batch["search"], later, rng)
        with torch.autocast(self.device.type, enabled=False):
            box_prior, overlap_prior = self.priors()
            scores = Ridge(known, known_overlaps, near + self.far, overlap_prior)(features)
            corrections = Ridge(known[:, :near], known_errors, near, box_prior)(features[:, :near])
        present = batch["present"][:, None, None]
        on_target = (SHARPNESS * scores).softmax(1)[:, :near].sum(1, keepdim=True)
        losses = {
            "train/box_loss": (present * (corrections - errors).abs()).mean(),
            "train/overlap_loss": (scores - present * overlaps).square().mean(),
            "train/rank_loss": -(present * (on_target + 1e-4).log()).mean(),
        }
        self.log_dict(losses)
        loss = torch.stack(list(losses.values())) @ scores.new_tensor([8, 8, 1])
        self.log("train/loss", loss, prog_bar=True)
        return loss + self.feature_loss(features)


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
    """MDNet's conv2 and conv3. Unlike multi-domain pretraining, this can learn from photos.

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
        self.network.head.requires_grad_(False)

    def features(self, views: Tensor, boxes: np.ndarray) -> Tensor:
        return self.network(views, boxes).float() / FEATURE_RMS

    def feature_loss(self, features: Tensor) -> Tensor:
        return 10 * size_loss(features * FEATURE_RMS)

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = muon(self.parameters(), self.learning_rate)
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
