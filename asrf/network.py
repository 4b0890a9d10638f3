"""ASRF as published. With both modules off it is SiamFC."""

from dataclasses import replace
from typing import ClassVar

import torch
from torch import Tensor, nn

from asrf.alexnet import AlexNet
from asrf.msrf import KERNELS, MSRF, correlate, fold
from asrf.srfb import SRFB
from followspot.networks.base import Graph, Network
from followspot.tracking.crops import CropGeometry

SCALES = 3
MARGIN = 2  # cells that SRFB's widest field reaches


class AsrfNetwork(Network):
    """The options after `msrf` are not in the paper, and change only SRFB.

    Args:
        residual: SRFB adds to the features, and starts by adding nothing.
        shared_selection: The search crop mixes its fields with the exemplar's weights.
        wide_exemplar: SRFB sees the exemplar's surroundings, where it would see padding.
    """

    geometry = CropGeometry(exemplar_size=127, search_size=255, context_size=127)
    usage = "Run remember on the first frame, and match on each later one with remember's outputs."
    meanings: ClassVar = {
        "exemplar": "A crop of exemplar_size around the first box.",
        "search": "Three crops of search_size around the last box, each at a slightly other zoom.",
        "logits": "Cell (row, column) scores a move of 8 x (column - 8, row - 8) crop pixels.",
    }

    def __init__(
        self,
        srfb: bool = True,
        msrf: bool = True,
        residual: bool = False,
        shared_selection: bool = False,
        wide_exemplar: bool = False,
    ) -> None:
        departures = {
            "residual": residual,
            "shared_selection": shared_selection,
            "wide_exemplar": wide_exemplar,
        }
        super().__init__(srfb=srfb, msrf=msrf, **{k: on for k, on in departures.items() if on})
        self.preset = "asrf" if srfb or msrf else "siamfc"
        self.shared_selection = srfb and shared_selection
        self.margin = MARGIN if srfb and wide_exemplar else 0
        side = self.geometry.exemplar_size + 2 * self.margin * self.geometry.stride
        self.geometry = replace(self.geometry, exemplar_size=side)
        self.backbone = AlexNet()
        self.srfb = SRFB(AlexNet.channels, residual=residual) if srfb else nn.Identity()
        self.msrf = MSRF(AlexNet.channels, gain=1e-3, enabled=msrf, equalise=True)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.xavier_uniform_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)

    def with_added_layers(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        """An SRFB that passes its input on, and MSRF branches that average over their kernels."""
        added = self.srfb.state_dict(prefix="srfb.")
        if "srfb.gain" not in added:
            added |= {name: nn.init.dirac_(v.clone()) for name, v in added.items() if v.ndim == 4}
        for index, size in enumerate(KERNELS[: len(self.msrf.convs)]):
            mean = torch.eye(AlexNet.channels)[..., None, None] / size**2
            added[f"msrf.convs.{index}.weight"] = mean.expand(-1, -1, size, size)
            added[f"msrf.convs.{index}.bias"] = torch.zeros(AlexNet.channels)
        if len(stored.get("msrf.bias", ())) == 1:
            stored = stored | {"msrf.bias": stored["msrf.bias"].expand_as(self.msrf.bias)}
        return added | stored

    def embed_exemplar(self, crops: Tensor) -> tuple[Tensor, list[Tensor]]:
        """(B, C, 6, 6) features and, if the search shares it, the (3, B, C) selection."""
        features = self.backbone(crops)
        if not isinstance(self.srfb, SRFB):
            return features, []
        middle = slice(self.margin, features.shape[2] - self.margin)
        fields = [field[..., middle, middle] for field in self.srfb.fields(features)]
        selection = self.srfb.selection(fields)
        mixed = self.srfb.mix(features[..., middle, middle], fields, selection)
        return mixed, [selection] if self.shared_selection else []

    def embed(self, crops: Tensor, selection: Tensor | None = None) -> Tensor:
        features = self.backbone(crops)
        if selection is None or not isinstance(self.srfb, SRFB):
            return self.srfb(features)
        return self.srfb.mix(features, self.srfb.fields(features), selection)

    def forward(self, exemplar: Tensor, search: Tensor) -> Tensor:
        """(B, 127, 127, 3) and (B, 255, 255, 3) crops to (B, branches, 17, 17) logits."""
        features, shared = self.embed_exemplar(exemplar)
        kernels, constants = self.msrf(features)
        return correlate(kernels, constants, self.embed(search, *shared))

    def remember(self, exemplar: Tensor) -> tuple[Tensor, ...]:
        features, shared = self.embed_exemplar(exemplar)
        return *fold(*self.msrf(features)), *shared

    def match(
        self, search: Tensor, kernel: Tensor, constant: Tensor, selection: Tensor | None = None
    ) -> tuple[Tensor]:
        """(scales, 255, 255, 3) crops to (scales, 17, 17) logits, summed over the branches."""
        return (correlate(kernel, constant, self.embed(search, selection))[:, 0],)

    def graphs(self) -> dict[str, Graph]:
        exemplar = self.blank_crops(1, self.geometry.exemplar_size)
        search = self.blank_crops(SCALES, self.geometry.search_size)
        with torch.no_grad():
            names = "kernel", "constant", "selection"
            template = dict(zip(names, self.remember(exemplar), strict=False))
        return {
            "remember": Graph({"exemplar": exemplar}, list(template)),
            "match": Graph({"search": search, **template}, ["logits"]),
        }
