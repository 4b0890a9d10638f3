"""A start for MDNet's convolutions, learnt from an ImageNet network, without VGG-M's weights."""

from typing import Any

import timm
import torch
import torch.nn.functional as F
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from dfcnet.network import MdnetNetwork
from followspot.tracking.crops import CropGeometry
from followspot.training.module import TrackerModule
from followspot.training.schedule import with_warm_cosine

FIRST_CENTRE = 37  # the pixel under conv3's first cell
FEATURE_RMS = 5.0  # a size of feature at which MDNet's published learning rates work


def _teacher(name: str, pretrained: bool) -> Any:
    return timm.create_model(name, pretrained, features_only=True, out_indices=(2, 3))


class DistillationModule(TrackerModule):
    """conv3, through one linear layer, learns to predict the teacher's stride-8 and -16 maps.

    Args:
        teacher: A timm ResNet.
        pretrained: Download the teacher's ImageNet weights.
    """

    network: MdnetNetwork

    def __init__(
        self,
        teacher: str = "resnet18.tv_in1k",
        learning_rate: float = 1.5e-3,
        pretrained: bool = True,
    ) -> None:
        super().__init__(MdnetNetwork())
        self.geometry = CropGeometry(exemplar_size=16, search_size=203, context_size=160)
        self.learning_rate = learning_rate
        self.teacher_name = teacher
        self.needs_download = pretrained
        self.teacher = _teacher(teacher, pretrained=False).requires_grad_(False)
        self.probe = nn.Conv2d(512, sum(self.teacher.feature_info.channels()), 1)
        self.network.head.requires_grad_(False)  # DDP waits for the gradients of all else
        self.to(memory_format=torch.channels_last)

    def start_afresh(self) -> None:
        if self.needs_download:
            self.teacher.load_state_dict(_teacher(self.teacher_name, pretrained=True).state_dict())

    def targets(self, crops: Tensor, cells: int) -> Tensor:
        """The teacher's maps under conv3's cells, each channel standardised."""
        skipped, first = FIRST_CENTRE % 16, FIRST_CENTRE // 16
        pixels = crops[:, skipped:-skipped, skipped:-skipped].permute(0, 3, 1, 2) / 255
        fine, coarse = self.teacher.eval()((pixels - 0.45) / 0.225)
        maps = torch.cat([F.avg_pool2d(fine, 3, 2, 1), coarse], 1).float()
        maps = maps[..., first : first + cells, first : first + cells]
        return F.batch_norm(maps, None, None, training=True, eps=1e-3)

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        features = self.network.convolve(batch["search"]).float()
        size = features.square().mean().sqrt()
        error = F.mse_loss(
            self.probe(features / size).float(), self.targets(batch["search"], features.shape[2])
        )
        self.log_dict({"train/loss": error, "train/feature_rms": size}, prog_bar=True)
        return error + 0.02 * (size / FEATURE_RMS).log().square()

    def configure_optimizers(self) -> OptimizerLRScheduler:
        layers = nn.ModuleList(
            [self.network.conv1, self.network.conv2, self.network.conv3, self.probe]
        )
        optimizer = torch.optim.AdamW(layers.parameters(), self.learning_rate, (0.9, 0.98))
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
