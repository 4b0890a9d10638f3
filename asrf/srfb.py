"""The Selective Receptive Field Block, equations 2-9."""

import math

import torch
from torch import Tensor, nn

from followspot.networks.layers import conv_norm

BRANCHES = ((1, 1), (3, 1), (3, 2))  # kernel and dilation: 1x1, 3x3, and 5x5 as a dilated 3x3


class SRFB(nn.Module):
    """Mixes three receptive fields, channel by channel. `separable` makes its 3x3s depthwise.

    `residual` is not in the paper: the mix is added to the input, with a gain that starts at zero,
    and the fields start with equal weights.
    """

    def __init__(
        self, channels: int, ratio: int = 2, separable: bool = False, residual: bool = False
    ) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.zeros(channels)) if residual else None
        reduced = math.ceil(channels / ratio)  # equation 5
        self.branches, self.selectors = nn.ModuleList(), nn.ModuleList()
        for kernel, dilation in BRANCHES:
            depthwise = separable and kernel > 1
            layers = conv_norm(channels, channels, kernel, dilation, channels if depthwise else 1)
            if depthwise:
                layers += conv_norm(channels, channels)
            self.branches.append(layers.append(nn.ReLU()))
            self.selectors.append(
                nn.Sequential(
                    *(nn.Linear(channels, reduced, bias=False), nn.BatchNorm1d(reduced), nn.ReLU()),
                    *(
                        nn.Linear(reduced, channels, bias=False),
                        nn.BatchNorm1d(channels),
                        nn.ReLU(),
                    ),
                )
            )
        if residual:
            for selector in self.selectors:
                nn.init.zeros_(selector.get_parameter("4.weight"))
                nn.init.ones_(selector.get_parameter("4.bias"))  # at 0, the ReLU passes no gradient

    def fields(self, features: Tensor) -> list[Tensor]:
        """Equation 2."""
        return [branch(features) for branch in self.branches]

    def selection(self, fields: list[Tensor]) -> Tensor:
        """Equations 3-7: three (B, C, H, W) maps to (3, B, C) weights that sum to 1."""
        logits = [select(u.mean((2, 3))) for select, u in zip(self.selectors, fields, strict=True)]
        return torch.stack(logits).softmax(0)

    def mix(self, features: Tensor, fields: list[Tensor], selection: Tensor) -> Tensor:
        """Equations 8 and 9."""
        weights = selection[..., None, None]
        mixed = weights[0] * fields[0] + weights[1] * fields[1] + weights[2] * fields[2]
        return mixed if self.gain is None else features + self.gain[:, None, None] * mixed

    def forward(self, features: Tensor) -> Tensor:
        """(B, C, H, W) to the same shape."""
        fields = self.fields(features)
        return self.mix(features, fields, self.selection(fields))
