"""dfcnet-lite: one feature map a view, from which every box is pooled."""

from typing import ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dfcnet.head import Head
from followspot.networks.base import Graph, Network
from followspot.networks.layers import MobileBackbone
from followspot.tracking.crops import CropGeometry

STRIDE, BINS, GROWTH = 8, 5, 1.3


def pool(cells: Tensor, boxes: np.ndarray) -> Tensor:
    """An (S, S, C) map and (N, 4) boxes in its view's pixels to (N, BINS x BINS x C) features.

    One bilinear sample a bin, as in RoIAlign, but as a sum of gathered rows, which is much faster.
    """
    side, steps = len(cells), ((np.arange(BINS) + 0.5) / BINS - 0.5) * GROWTH + 0.5
    places = (boxes[:, :2, None] + boxes[:, 2:, None] * steps - 0.5) / STRIDE
    places = np.clip(places, 0, side - 1.001).astype(np.float32)
    low = places.astype(np.int32)
    neighbours = torch.from_numpy(np.stack([low, low + 1], -1)).to(cells.device)
    shares = torch.from_numpy(np.stack([low + 1 - places, places - low], -1)).to(cells.device)
    columns, rows = neighbours.unbind(1)  # each (N, BINS, 2)
    across, down = shares.unbind(1)
    index = (rows * side)[:, :, None, :, None] + columns[:, None, :, None, :]
    weights = (down[:, :, None, :, None] * across[:, None, :, None, :]).to(cells.dtype)
    pooled = F.embedding_bag(
        index.view(-1, 4), cells.flatten(0, 1), mode="sum", per_sample_weights=weights.view(-1, 4)
    )
    return pooled.view(len(boxes), -1)


class DfcnetLiteNetwork(Network):
    """With `priors`, a video's regressors start from ones that were trained on all targets."""

    preset = "dfcnet-lite"
    usage = (
        "embed is the backbone. The layers after it learn while tracking, so they are not graphs."
    )
    meanings: ClassVar = {
        "view": "A crop of search_size around the last box.",
        "cells": "Its features. Cell (row, column) is centred on the crop's 8 x (column, row).",
    }

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        search_size: int = 288,
        context_size: int = 128,
        channels: int = 48,
        hidden: int = 96,
        priors: bool = False,
    ) -> None:
        super().__init__(
            backbone=backbone,
            search_size=search_size,
            context_size=context_size,
            channels=channels,
            hidden=hidden,
            **({"priors": True} if priors else {}),
        )
        self.geometry = CropGeometry(search_size=search_size, context_size=context_size)
        self.backbone = MobileBackbone(backbone, channels, STRIDE)
        features = BINS * BINS * channels
        self.head = Head(features, hidden, dropout=0.2)
        self.box_prior = nn.Parameter(torch.zeros(features, 4)) if priors else None
        self.overlap_prior = nn.Parameter(torch.zeros(features, 1)) if priors else None

    def embed(self, views: Tensor) -> tuple[Tensor]:
        """(V, side, side, 3) uint8 RGB to (V, side / 8, side / 8, C), each cell normalised."""
        cells = self.backbone(views).float().permute(0, 2, 3, 1)
        return (cells * (cells.square().mean(3, keepdim=True) + 1e-6).rsqrt(),)

    def forward(self, views: Tensor, boxes: np.ndarray) -> Tensor:
        """Views and (V, N, 4) boxes to (V, N, features)."""
        return torch.stack(list(map(pool, self.embed(views)[0], boxes)))

    def graphs(self) -> dict[str, Graph]:
        return {"embed": Graph({"view": self.blank_crops(1, self.geometry.search_size)}, ["cells"])}
