"""Feature extractors. Both take (B, H, W, 3) uint8 RGB crops."""

import timm
import torch
from torch import Tensor, nn

from asrf.srfb import conv_norm
from followspot.errors import InputError


class AlexNet(nn.Sequential):
    """SiamFC's unpadded AlexNet: 127 px to 6x6 cells and 255 px to 22x22, at stride 8."""

    channels = 256

    def __init__(self) -> None:
        def stage(inputs: int, outputs: int, kernel: int, stride: int, groups: int) -> list:
            conv = nn.Conv2d(inputs, outputs, kernel, stride, groups=groups, bias=False)
            return [conv, nn.BatchNorm2d(outputs, eps=1e-6, momentum=0.05), nn.ReLU()]

        super().__init__(
            *stage(3, 96, 11, 2, 1),
            nn.MaxPool2d(3, 2),
            *stage(96, 256, 5, 1, 2),
            nn.MaxPool2d(3, 2),
            *stage(256, 384, 3, 1, 1),
            *stage(384, 384, 3, 1, 2),
            nn.Conv2d(384, self.channels, 3, groups=2),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return super().forward(crops.permute(0, 3, 1, 2).float())


class MobileBackbone(nn.Module):
    """A timm network up to stride 16, its stride-8 and stride-16 maps projected and added."""

    stride = 16
    gain: Tensor
    offset: Tensor

    def __init__(self, name: str, channels: int) -> None:
        super().__init__()
        # A name from a weights file must not make timm read a hub or a folder.
        if ":" in name or not name.startswith("mobilenet") or not timm.is_model(name):
            raise InputError(f"the backbone must be one of timm's MobileNets, not {name!r}")
        self.name = name
        source = timm.create_model(name)
        taps = {info["reduction"]: info for info in source.feature_info}
        early, late = (int(taps[stride]["module"].split(".")[1]) + 1 for stride in (8, 16))
        self.split = early, late
        self.early, self.late = self._stages(source)
        self.project_early = nn.Sequential(
            nn.Conv2d(taps[8]["num_chs"], channels, 2, 2, bias=False), nn.BatchNorm2d(channels)
        )
        self.project_late = conv_norm(taps[16]["num_chs"], channels)
        mean, std = (torch.tensor(source.pretrained_cfg[key]) for key in ("mean", "std"))
        self.register_buffer("gain", (1 / (255 * std))[:, None, None], persistent=False)
        self.register_buffer("offset", (-mean / std)[:, None, None], persistent=False)

    def _stages(self, source: nn.Module) -> tuple[nn.Sequential, nn.Sequential]:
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

    def freeze_costly_layers(self) -> None:
        """All that reads a map finer than stride 16, and the 5x5s, whose gradients are slow."""
        self.early.requires_grad_(False)
        self.late.get_submodule("0.0").requires_grad_(False)
        for layer in self.late.modules():
            if isinstance(layer, nn.Conv2d) and layer.kernel_size[0] > 3:
                layer.requires_grad_(False)

    def forward(self, crops: Tensor) -> Tensor:
        early = self.early(crops.permute(0, 3, 1, 2).float() * self.gain + self.offset)
        return self.project_early(early) + self.project_late(self.late(early))
