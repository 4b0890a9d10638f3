"""Training losses."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import box_convert, box_iou, generalized_box_iou_loss

POSITIVE_RADIUS = 16  # pixels, as in SiamFC
PEAK_SIGMA = 12  # pixels


def balanced_logistic_loss(logits: Tensor, positive: Tensor) -> Tensor:
    """Equations 13-14 for each branch: (B, branches, H, W) and (B, H, W) to (branches,).

    Positive and negative cells each carry half of the weight.
    """
    labels = positive[:, None].float()
    cell_losses = F.softplus((1 - 2 * labels) * logits.float())
    weights = labels / labels.sum().clamp(min=1) + (1 - labels) / (1 - labels).sum()
    return (cell_losses * weights).sum((0, 2, 3)) / 2


class CellTargets(NamedTuple):
    """What each of (B, S, S) cells should learn."""

    quality: Tensor  # a Gaussian around the target, times the IoU of the cell's own box
    weights: Tensor  # of the cells' boxes: they sum to 1, and only those near the peak count
    box_errors: Tensor  # 1 - GIoU
    mean_iou: Tensor


def cell_targets(boxes: Tensor, truth: Tensor, distances: Tensor, present: Tensor) -> CellTargets:
    """`boxes` (B, 4, S, S) and `truth` (B, 4, 1, 1) are centres and sizes, `distances` apart."""
    squared = distances.square()
    peak = torch.exp((squared.amin((1, 2), keepdim=True) - squared) / (2 * PEAK_SIGMA**2))
    peak = peak * present[:, None, None]
    weights = peak * (peak > 0.15)
    weights = weights / weights.sum().clamp(min=1)
    found, wanted = (
        box_convert(part.expand_as(boxes).movedim(1, -1), "cxcywh", "xyxy")
        for part in (boxes, truth)
    )
    iou = _iou(found.detach(), wanted)
    errors = generalized_box_iou_loss(found, wanted)
    return CellTargets(peak * iou, weights, errors, (weights * iou).sum())


def _iou(found: Tensor, wanted: Tensor) -> Tensor:
    """Of (B, S, S, 4) corners. All cells of a pair want the same box."""
    return box_iou(found.flatten(1, 2), wanted[:, 0, :1]).view(found.shape[:3])


def score_loss(logits: Tensor, targets: CellTargets) -> Tensor:
    """The quality focal loss."""
    errors = F.binary_cross_entropy_with_logits(logits, targets.quality, reduction="none")
    return (errors * (logits.sigmoid() - targets.quality).square()).sum() / len(logits)


def box_loss(targets: CellTargets) -> Tensor:
    return (targets.weights * targets.box_errors).sum()
