"""Training asrf-lite."""

from pathlib import Path

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from asrf.lite_network import LiteNetwork
from asrf.losses import POSITIVE_RADIUS, balanced_logistic_loss, head_losses
from asrf.siamese_module import SiameseModule
from followspot.training.schedule import with_warm_cosine

BOX_WEIGHT = 3.0
# Exemplars and search crops are normalised by their own batch statistics in training, but by
# shared ones in tracking. The end of training uses the shared ones, which closes that gap.
FREEZE_STATISTICS_AT = 0.85


class LiteModule(SiameseModule):
    """asrf-lite. The backbone's BatchNorm statistics and its early stages are frozen.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        pretrained: Download the backbone's ImageNet weights, unless other weights are loaded.
        initial_weights: A weights file or checkpoint to start from.
    """

    network: LiteNetwork

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        search_size: int = 224,
        context_size: int = 112,
        srfb: bool = True,
        msrf: bool = True,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 4e-4,
        weight_decay: float = 0.05,
        pretrained: bool = True,
        initial_weights: Path | None = None,
    ) -> None:
        network = LiteNetwork(backbone, search_size, context_size, srfb=srfb, msrf=msrf)
        super().__init__(network, initial_weights)
        self.learning_rate, self.backbone_learning_rate = learning_rate, backbone_learning_rate
        self.weight_decay = weight_decay
        self.needs_imagenet = pretrained and not initial_weights
        network.to(memory_format=torch.channels_last)
        network.backbone.freeze_costly_layers()

    def setup(self, stage: str) -> None:
        if stage == "fit" and self.needs_imagenet:
            self.network.backbone.load_pretrained()

    def on_train_batch_start(self, batch: dict[str, Tensor], index: int) -> None:
        late = self.global_step >= FREEZE_STATISTICS_AT * self.trainer.estimated_stepping_batches
        self.network.train(not late)

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        logits, boxes, _, branch_logits = self.network(
            batch["exemplar"], batch["exemplar_size"], batch["search"]
        )
        corner, size = batch["box"][..., None, None].chunk(2, 1)
        centre, present = corner + size / 2, batch["present"]
        distances = (self.network.points - centre).norm(dim=1)
        parts = head_losses(logits, boxes, torch.cat([centre, size], 1), distances, present)
        positive = (distances <= POSITIVE_RADIUS) & present[:, None, None]
        branch_losses = balanced_logistic_loss(branch_logits, positive)
        loss = parts["score_loss"] + BOX_WEIGHT * parts["box_loss"] + branch_losses.mean()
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
