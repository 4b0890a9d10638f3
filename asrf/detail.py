"""asrf-lite's frozen features, which place edges more finely than DINOv2's 14 px patches."""

from typing import Self

import torch.nn.functional as F
from torch import Tensor, nn

from asrf.dino import PATCH
from asrf.lite_network import BACKBONE, CHANNELS, STRIDE
from followspot.networks.layers import MobileBackbone


class Detail(nn.Module):
    """(B, H, W, 3) crops to (B, channels, H / 14, W / 14) features, which start at zero."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.backbone = MobileBackbone(BACKBONE, CHANNELS).requires_grad_(False)
        self.project = nn.Conv2d(CHANNELS, channels, 1, bias=False)
        nn.init.zeros_(self.project.weight)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.backbone.eval()
        return self

    def forward(self, crops: Tensor) -> Tensor:
        side = crops.shape[1] // PATCH * STRIDE
        pixels = F.interpolate(crops.permute(0, 3, 1, 2).float(), (side, side), mode="bilinear")
        return self.project(self.backbone(pixels.permute(0, 2, 3, 1)))
