"""The backbone of SiamFC and ASRF. It takes (B, H, W, 3) uint8 RGB crops."""

from torch import Tensor, nn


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

    def freeze(self, convolutions: int) -> None:
        """The first so many, and their BatchNorm."""
        passed = 0
        for layer in self:
            passed += isinstance(layer, nn.Conv2d)
            layer.requires_grad_(passed > convolutions)
