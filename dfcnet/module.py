"""Multi-domain pretraining: each step trains the shared layers and one video's fc6."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from dfcnet.head import GRADIENT_CLIP, NEGATIVE_BATCH, POSITIVE_BATCH, batch_loss, sgd
from dfcnet.lite_network import LiteNetwork
from dfcnet.network import MdnetNetwork
from dfcnet.sampling import PRETRAINING_NEGATIVES, PRETRAINING_POSITIVES
from followspot.boxes import Box
from followspot.training.module import TrackerModule
from followspot.training.schedule import with_warm_cosine


class MultiDomainModule(TrackerModule):
    network: MdnetNetwork | LiteNetwork

    def setup(self, stage: str) -> None:
        if stage == "fit":
            # One tensor for all videos, so that under DDP every parameter has a gradient.
            domains = len(self.videos.trained_on)
            self.fc6 = nn.Parameter(self.network.head.new_fc6().repeat(domains, 1, 1))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_load_checkpoint(checkpoint)
        if not hasattr(self, "fc6"):  # only training uses it
            del checkpoint["state_dict"]["fc6"]

    def training_step(self, batch: dict[str, Any], index: int) -> Tensor:
        views, targets = batch["views"], [Box(*box) for box in batch["boxes"].tolist()]
        rng, area = np.random.default_rng(batch["seed"]), Box(0, 0, *views.shape[1:3])
        positives, negatives = (
            np.stack([sample(rng, box, -(-count // len(views)), area) for box in targets])
            for sample, count in (
                (PRETRAINING_POSITIVES, POSITIVE_BATCH),
                (PRETRAINING_NEGATIVES, self.negatives),
            )
        )
        features = self.network(views, np.concatenate([positives, negatives], 1))
        split, fc6 = positives.shape[1], self.fc6[batch["domain"]]
        positive, negative = features[:, :split].flatten(0, 1), features[:, split:].flatten(0, 1)
        if len(negative) > NEGATIVE_BATCH:
            with torch.no_grad():
                hardest = self.network.head(negative, fc6)[:, 1].topk(NEGATIVE_BATCH).indices
            negative = negative[hardest]
        noise = torch.Generator(self.device).manual_seed(batch["seed"])
        logits = self.network.head(torch.cat([positive[:POSITIVE_BATCH], negative]), fc6, noise)
        ranked_first = logits[:, 1].topk(POSITIVE_BATCH).indices < POSITIVE_BATCH
        self.log("train/precision", ranked_first.float().mean(), batch_size=1)
        self.log("train/loss", loss := batch_loss(logits), prog_bar=True, batch_size=1)
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        nn.utils.clip_grad_norm_(self.parameters(), GRADIENT_CLIP)


class MdnetModule(MultiDomainModule):
    """MDNet as published.

    Args:
        learning_rate: Of conv1-3. The fully connected layers take ten times as much.
        initial_weights: A weights file or checkpoint to start from, in place of ImageNet's VGG-M.
    """

    negatives = NEGATIVE_BATCH

    def __init__(self, learning_rate: float = 1e-4, initial_weights: Path | None = None) -> None:
        super().__init__(MdnetNetwork(), initial_weights)
        self.learning_rate = learning_rate

    def configure_optimizers(self) -> OptimizerLRScheduler:
        convolutions = [p for name, p in self.network.named_parameters() if name.startswith("conv")]
        return sgd(convolutions, [*self.network.head.parameters(), self.fc6], self.learning_rate)


class LiteModule(MultiDomainModule):
    """dfcnet-lite. Boxes cost little here, so pretraining mines hard negatives too.

    Args:
        backbone: The name of one of timm's MobileNets.
        pretrained: Download the backbone's ImageNet weights, unless other weights are loaded.
        initial_weights: A weights file or checkpoint to start from.
    """

    network: LiteNetwork
    negatives = 512

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        learning_rate: float = 1e-3,
        backbone_learning_rate: float = 5e-5,
        pretrained: bool = True,
        initial_weights: Path | None = None,
    ) -> None:
        super().__init__(LiteNetwork(backbone), initial_weights)
        self.learning_rate, self.backbone_learning_rate = learning_rate, backbone_learning_rate
        self.needs_imagenet = pretrained and not initial_weights
        self.network.backbone.freeze_costly_layers()

    def setup(self, stage: str) -> None:
        super().setup(stage)
        if stage == "fit" and self.needs_imagenet:
            self.network.backbone.load_pretrained()

    def configure_optimizers(self) -> OptimizerLRScheduler:
        pretrained = set(self.network.backbone.late.parameters())
        groups = [
            {"params": [p for p in self.parameters() if p.requires_grad and p not in pretrained]},
            {
                "params": list(self.network.backbone.late.parameters()),
                "lr": self.backbone_learning_rate,
            },
        ]
        optimizer = torch.optim.AdamW(groups, self.learning_rate, weight_decay=0.01, foreach=True)
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
