"""Training losses."""

import torch
import torch.nn.functional as F
from torch import Tensor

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


def overlaps(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU of (B, 4, ...) boxes given as centre and size."""
    gap, sizes = (first[:, :2] - second[:, :2]).abs(), (first[:, 2:], second[:, 2:])
    reach = (sizes[0] + sizes[1]) / 2
    common = torch.minimum(reach - gap, torch.minimum(*sizes)).clamp(min=0)
    hull = torch.maximum(reach + gap, torch.maximum(*sizes))
    intersection = _area(common)
    union = _area(sizes[0]) + _area(sizes[1]) - intersection
    return intersection / union, intersection / union - 1 + union / _area(hull)


def _area(size: Tensor) -> Tensor:
    return size[:, 0] * size[:, 1]


def head_losses(
    logits: Tensor, boxes: Tensor, truth: Tensor, distances: Tensor, present: Tensor
) -> dict[str, Tensor]:
    """The box head's losses, and its mean IoU.

    The score learns a Gaussian around the target times the IoU of the cell's own box (quality
    focal loss), and boxes learn near the Gaussian's peak (GIoU). `distances` (B, S, S) go from
    each cell to the centre of `truth` (B, 4, 1, 1).
    """
    squared = distances.square()
    peak = torch.exp((squared.amin((1, 2), keepdim=True) - squared) / (2 * PEAK_SIGMA**2))
    peak = peak * present[:, None, None]
    iou, generalised = overlaps(boxes, truth)
    quality = peak * iou.detach()
    errors = F.binary_cross_entropy_with_logits(logits, quality, reduction="none")
    weights = peak * (peak > 0.15)
    weights = weights / weights.sum().clamp(min=1)
    return {
        "score_loss": (errors * (logits.sigmoid() - quality).square()).sum() / len(logits),
        "box_loss": (weights * (1 - generalised)).sum(),
        "iou": (weights * iou.detach()).sum(),
    }
