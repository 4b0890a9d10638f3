"""A start for MDNet's convolutions, learnt from an ImageNet network, without VGG-M's weights."""

from typing import Any

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from dfcnet.network import MdnetNetwork
from followspot.tracking.crops import CropGeometry
from followspot.training.module import TrackerModule
from followspot.training.schedule import muon, with_warm_cosine
from followspot.training.teacher import Teacher

CONV3_CHANNELS, CONV3_FIRST_CENTRE, CONV3_STRIDE = 512, 37, 16
FEATURE_RMS = 5.0  # a size of feature at which MDNet's published learning rates work


def rms(features: Tensor) -> Tensor:
    return features.square().mean().sqrt()


def size_loss(features: Tensor, wanted: float = FEATURE_RMS) -> Tensor:
    return 0.02 * (rms(features) / wanted).log().square()


class DistillationModule(TrackerModule):
    """conv1 is the teacher's, and conv3 learns to predict its deeper maps.

    Args:
        teacher: A timm ResNet.
        learning_rate: Muon's, at its peak.
        pretrained: Download the teacher's ImageNet weights.
        response_norm: Keep VGG-M's local response normalisation, which more than doubles the time.
    """

    network: MdnetNetwork

    def __init__(
        self,
        teacher: str = "resnet18.tv_in1k",
        learning_rate: float = 1.5e-2,
        pretrained: bool = True,
        response_norm: bool = True,
    ) -> None:
        super().__init__(MdnetNetwork(response_norm))
        self.geometry = CropGeometry(exemplar_size=16, search_size=203, context_size=160)
        self.learning_rate = learning_rate
        self.needs_download = pretrained
        self.teacher = Teacher(teacher, CONV3_CHANNELS, CONV3_FIRST_CENTRE, CONV3_STRIDE)
        self.network.conv1.requires_grad_(False)
        self.network.head.requires_grad_(False)  # DDP waits for the gradients of all else
        self.to(memory_format=torch.channels_last)

    @torch.no_grad()
    def start_afresh(self) -> None:
        """conv1 holds each of the teacher's filters with both signs."""
        if self.needs_download:
            self.teacher.load_pretrained()
        weight = self.network.conv1.weight
        filters = FEATURE_RMS * self.teacher.first_filters(len(weight) // 2)
        weight.copy_(torch.cat([filters, -filters]))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """One of version 1 names its layers otherwise, and has Adam's state, not Muon's."""
        super().on_load_checkpoint(checkpoint)
        if "probe.weight" in checkpoint["state_dict"]:
            checkpoint["optimizer_states"] = []
            checkpoint["state_dict"] = {
                name.replace("teacher.", "teacher.resnet.").replace(
                    "probe.", "teacher.probe."
                ): value
                for name, value in checkpoint["state_dict"].items()
            }

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        features = self.network.convolve(batch["search"]).float()
        size = rms(features)
        error = self.teacher(batch["search"], features / size)
        self.log_dict({"train/loss": error, "train/feature_rms": size}, prog_bar=True)
        return error + size_loss(features)

    def configure_optimizers(self) -> OptimizerLRScheduler:
        optimizer = muon(self.parameters(), self.learning_rate)
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
