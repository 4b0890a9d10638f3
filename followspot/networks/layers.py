"""Layers that several networks share."""

from typing import Any, Self

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from followspot.errors import InputError


def conv_norm(
    inputs: int, outputs: int, kernel: int = 1, dilation: int = 1, groups: int = 1
) -> nn.Sequential:
    """A convolution that keeps the map's size, and BatchNorm."""
    padding = dilation * (kernel // 2)
    conv = nn.Conv2d(inputs, outputs, kernel, 1, padding, dilation, groups, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs))


class MobileBackbone(nn.Module):
    """A timm MobileNet up to stride 16, with its stride-8 and stride-16 maps projected and added.

    It takes (B, H, W, 3) uint8 RGB crops, and gives a map at `stride`, 8 or 16.
    """

    gain: Tensor
    offset: Tensor

    def __init__(self, name: str, channels: int, stride: int = 16) -> None:
        super().__init__()
        # A name from a weights file must not make timm read a hub or a folder.
        if ":" in name or not name.startswith("mobilenet") or not timm.is_model(name):
            raise InputError(f"the backbone must be one of timm's MobileNets, not {name!r}")
        self.name, self.stride = name, stride
        source: Any = timm.create_model(name)
        taps = {info["reduction"]: info for info in source.feature_info}
        early, late = (int(taps[stride]["module"].split(".")[1]) + 1 for stride in (8, 16))
        self.split = early, late
        self.early, self.late = self._stages(source)
        self.project_early = nn.Sequential(
            nn.Conv2d(taps[8]["num_chs"], channels, stride // 8, stride // 8, bias=False),
            nn.BatchNorm2d(channels),
        )
        self.project_late = conv_norm(taps[16]["num_chs"], channels)
        self.train()
        mean, std = (torch.tensor(source.pretrained_cfg[key]) for key in ("mean", "std"))
        self.register_buffer("gain", (1 / (255 * std))[:, None, None], persistent=False)
        self.register_buffer("offset", (-mean / std)[:, None, None], persistent=False)

    def _stages(self, source: Any) -> tuple[nn.Sequential, nn.Sequential]:
        early, late = self.split
        blocks = list(source.blocks)
        return (
            nn.Sequential(source.conv_stem, source.bn1, *blocks[:early]),
            nn.Sequential(*blocks[early:late]),
        )

    def load_pretrained(self) -> None:
        """Fetch the ImageNet weights from the Hugging Face hub, or from its local cache."""
        early, late = self._stages(timm.create_model(self.name, pretrained=True))
        self.early.load_state_dict(early.state_dict())
        self.late.load_state_dict(late.state_dict())

    def train(self, mode: bool = True) -> Self:
        """The ImageNet layers always keep their BatchNorm statistics."""
        super().train(mode)
        self.early.eval()
        self.late.eval()
        return self

    def freeze_costly_layers(self) -> None:
        """All that reads a map finer than stride 16, and the 5x5s, whose gradients are slow."""
        self.early.requires_grad_(False)
        self.late.get_submodule("0.0").requires_grad_(False)
        for layer in self.late.modules():
            if isinstance(layer, nn.Conv2d) and layer.kernel_size[0] > 3:
                layer.requires_grad_(False)

    def early_weights(self) -> list[Any]:
        """Of the costly layers, the convolutions that mix channels."""
        layers = [*self.early.modules(), *self.late.get_submodule("0.0").modules()]
        return [each.weight for each in layers if isinstance(each, nn.Conv2d) and each.groups == 1]

    def forward(self, crops: Tensor) -> Tensor:
        early = self.early(crops.permute(0, 3, 1, 2).float() * self.gain + self.offset)
        late = self.project_late(self.late(early))
        if self.stride == 8:  # cell i of the late map lies on cell 2i of the early one
            size = [2 * side - 1 for side in late.shape[2:]]
            late = F.interpolate(late, size, mode="bilinear", align_corners=True)
            late = F.pad(late, (0, 1, 0, 1), "replicate")
        return self.project_early(early) + late
