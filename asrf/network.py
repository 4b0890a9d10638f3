"""ASRF as published. With both modules off it is SiamFC."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from asrf.alexnet import AlexNet
from asrf.msrf import MSRF, correlate, fold
from asrf.srfb import SRFB
from followspot.networks.base import Graph, Network
from followspot.tracking.crops import CropGeometry

SCALES = 3


class AsrfNetwork(Network):
    geometry = CropGeometry(exemplar_size=127, search_size=255, context_size=127)
    usage = "Run remember on the first frame, and match on each later one with remember's outputs."
    meanings: ClassVar = {
        "exemplar": "A crop of exemplar_size around the first box.",
        "search": "Three crops of search_size around the last box, each at a slightly other zoom.",
        "logits": "Cell (row, column) scores a move of 8 x (column - 8, row - 8) crop pixels.",
    }

    def __init__(self, srfb: bool = True, msrf: bool = True) -> None:
        super().__init__(srfb=srfb, msrf=msrf)
        self.preset = "asrf" if srfb or msrf else "siamfc"
        self.backbone = AlexNet()
        self.srfb = SRFB(AlexNet.channels) if srfb else nn.Identity()
        self.msrf = MSRF(AlexNet.channels, gain=1e-3, enabled=msrf, equalise=True)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.xavier_uniform_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)

    def added_layers(self) -> dict[str, Tensor]:
        """An SRFB whose convolutions pass their input on."""
        return {
            name: nn.init.dirac_(value.clone()) if value.ndim == 4 else value
            for name, value in self.srfb.state_dict(prefix="srfb.").items()
        }

    def embed(self, crops: Tensor) -> Tensor:
        return self.srfb(self.backbone(crops))

    def forward(self, exemplar: Tensor, search: Tensor) -> Tensor:
        """(B, 127, 127, 3) and (B, 255, 255, 3) crops to (B, branches, 17, 17) logits."""
        kernels, constants = self.msrf(self.embed(exemplar))
        return correlate(kernels, constants, self.embed(search))

    def remember(self, exemplar: Tensor) -> tuple[Tensor, Tensor]:
        return fold(*self.msrf(self.embed(exemplar)))

    def match(self, search: Tensor, kernel: Tensor, constant: Tensor) -> tuple[Tensor]:
        """(scales, 255, 255, 3) crops to (scales, 17, 17) logits, summed over the branches."""
        return (correlate(kernel, constant, self.embed(search))[:, 0],)

    def graphs(self) -> dict[str, Graph]:
        exemplar = self.blank_crops(1, self.geometry.exemplar_size)
        search = self.blank_crops(SCALES, self.geometry.search_size)
        with torch.no_grad():
            template = dict(zip(("kernel", "constant"), self.remember(exemplar), strict=True))
        return {
            "remember": Graph({"exemplar": exemplar}, list(template)),
            "match": Graph({"search": search, **template}, ["logits"]),
        }
