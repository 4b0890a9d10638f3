"""Tracking metrics, as torchmetrics."""

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric

from followspot.boxes import overlap

OVERLAP_THRESHOLDS = np.linspace(0, 1, 21)


class SuccessAUC(Metric):
    """OTB's area under the success plot: each update is one sequence, and all count alike."""

    higher_is_better = True
    full_state_update = False
    curves: Tensor
    sequences: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.add_state("curves", torch.zeros(len(OVERLAP_THRESHOLDS)), "sum")
        self.add_state("sequences", torch.tensor(0), "sum")

    def update(self, boxes: np.ndarray, truth: np.ndarray) -> None:
        """(N, 4) boxes each. A frame without truth is a miss."""
        curve = (overlap(boxes, truth)[:, None] > OVERLAP_THRESHOLDS).mean(0)
        self.curves += torch.from_numpy(curve).to(self.curves)
        self.sequences += 1

    def compute(self) -> Tensor:
        return self.curves.mean() / self.sequences
