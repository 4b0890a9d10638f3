"""An ImageNet ResNet that teaches the papers' backbones, whose own pretrained weights we lack."""

from typing import Any

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

PIXEL_MEAN, PIXEL_STD = 114.75, 57.375
MARGIN = 16  # pixels that the teacher sees beyond the student's outermost cells


def _resnet(name: str, pretrained: bool) -> Any:
    return timm.create_model(name, pretrained, features_only=True, out_indices=(2, 3))


class Teacher(nn.Module):
    """A student's map, through one linear layer, learns to predict the stride-8 and -16 maps.

    The student's map has `channels`, and its cells lie `stride` pixels apart from `first_centre`.
    """

    def __init__(self, name: str, channels: int, first_centre: int, stride: int) -> None:
        super().__init__()
        self.name, self.first_centre, self.stride = name, first_centre, stride
        self.resnet = _resnet(name, pretrained=False).requires_grad_(False)
        self.probe = nn.Conv2d(channels, sum(self.resnet.feature_info.channels()), 1)

    def load_pretrained(self) -> None:
        """Fetch the ImageNet weights from the Hugging Face hub, or from its local cache."""
        self.resnet.load_state_dict(_resnet(self.name, pretrained=True).state_dict())

    def first_filters(self, count: int) -> Tensor:
        """(count, 3, 7, 7): conv1's strongest, scaled to give unit variance on pixels of 0-255."""
        filters, variances = self.resnet.conv1.weight, self.resnet.bn1.running_var
        strongest = filters.flatten(1).norm(dim=1).topk(count).indices  # some others are dead
        return filters[strongest] / (PIXEL_STD * variances[strongest, None, None, None].sqrt())

    @torch.no_grad()
    def targets(self, crops: Tensor, cells: int) -> Tensor:
        """The teacher's maps under the student's cells, each channel standardised."""
        last_centre = self.first_centre + (cells - 1) * self.stride
        seen = slice(self.first_centre - MARGIN, last_centre + MARGIN + 1)
        pixels = crops[:, seen, seen].permute(0, 3, 1, 2).float()
        fine, coarse = self.resnet.eval()((pixels - PIXEL_MEAN) / PIXEL_STD)
        if self.stride == 16:
            fine = F.avg_pool2d(fine, 3, 2, 1)
        else:
            coarse = F.interpolate(coarse, 2 * coarse.shape[2] - 1, None, "bilinear", True)
        inner = slice(MARGIN // self.stride, MARGIN // self.stride + cells)
        maps = torch.cat([fine[..., inner, inner], coarse[..., inner, inner]], 1).float()
        return F.batch_norm(maps, None, None, training=True, eps=1e-3)

    def forward(self, crops: Tensor, features: Tensor) -> Tensor:
        """The loss of the student's (B, C, S, S) features of (B, H, W, 3) crops."""
        return F.mse_loss(self.probe(features).float(), self.targets(crops, features.shape[2]))
