"""Training the paper's network on a small budget."""

import torch
import torch.nn.functional as F
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from asrf.module import AsrfModule
from followspot.training.schedule import muon, with_warm_cosine
from followspot.training.teacher import Teacher

CONV4_CHANNELS, CONV4_FIRST_CENTRE = 384, 35
GUIDANCE = 1.5  # the weight of the teacher's loss


class GuidedModule(AsrfModule):
    """SiamFC, whose conv1 is an ImageNet ResNet's, and whose conv4 also learns that one's maps.

    Args:
        teacher: A timm ResNet.
        pretrained: Download the teacher's ImageNet weights.
        learning_rate: Muon's, at its peak.
        search_size: The side of the search crop in training: 127 and a multiple of 16.
    """

    conv4_features: Tensor  # of the last crops that the backbone saw

    def __init__(
        self,
        teacher: str = "resnet18.tv_in1k",
        pretrained: bool = True,
        learning_rate: float = 1.5e-2,
        search_size: int = 207,
    ) -> None:
        super().__init__(
            False, False, learning_rate, search_size=search_size, freeze_statistics_at=0.9
        )
        self.needs_download = pretrained
        self.teacher = Teacher(teacher, CONV4_CHANNELS, CONV4_FIRST_CENTRE, self.geometry.stride)
        self.teacher.to(memory_format=torch.channels_last)
        self.network.backbone.freeze(convolutions=1)
        self.network.backbone[-1].register_forward_pre_hook(self._keep_features)

    def _keep_features(self, conv5: nn.Module, inputs: tuple[Tensor]) -> None:
        (self.conv4_features,) = inputs

    @torch.no_grad()
    def start_afresh(self) -> None:
        """conv1 holds each of the teacher's filters twice: as it is, and enlarged."""
        if self.needs_download:
            self.teacher.load_pretrained()
        conv1 = self.network.backbone.get_parameter("0.weight")
        filters = self.teacher.first_filters(len(conv1) // 2)
        enlarged = F.interpolate(filters, conv1.shape[2:], mode="bicubic")
        conv1.copy_(torch.cat([F.pad(filters, (2, 2, 2, 2)), enlarged]))

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        loss = super().training_step(batch, index)
        if not self.training:
            return loss
        guidance = self.teacher(batch["search"], self.conv4_features)
        self.log_parts({"teacher_loss": guidance})
        return loss + GUIDANCE * guidance

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = muon(self.parameters(), self.learning_rate)
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
