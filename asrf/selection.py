"""Which receptive field SRFB selects, as the same targets are shown smaller and larger."""

import numpy as np
import torch

from asrf.box_head import BoxHeadNetwork
from asrf.network import AsrfNetwork
from asrf.srfb import SRFB
from followspot.boxes import Box
from followspot.datasets.sequence import Sequence
from followspot.tracking.target import Target

FIELDS = ("1x1", "3x3", "5x5")
PERCENTS = (50, 70, 100, 140, 200)  # of the size that a tracker gives the target in its crop
MOST_TARGETS = 16


def selection_by_size(
    network: AsrfNetwork | BoxHeadNetwork, sequences: list[Sequence]
) -> dict[str, float]:
    """Equation 7's weights, averaged over channels and targets, as `srfb/FIELD_at_PERCENT`."""
    if not isinstance(srfb := getattr(network, "srfb", None), SRFB) or not sequences:
        return {}
    weights = []
    for sequence in sequences[:MOST_TARGETS]:
        first = int(sequence.visible.argmax())
        (frame,) = sequence.images([first])
        target = Target(frame, Box(*sequence.boxes[first]), network.geometry)
        crops = np.stack([target.search(frame, target.zoom * p / 100) for p in PERCENTS])
        features = network.backbone(torch.from_numpy(crops).to(next(srfb.parameters()).device))
        weights.append(srfb.selection(srfb.fields(features)).float().mean(2))
    return {
        f"srfb/{field}_at_{percent}": weight
        for field, row in zip(FIELDS, torch.stack(weights).mean(0).tolist(), strict=True)
        for percent, weight in zip(PERCENTS, row, strict=True)
    }
