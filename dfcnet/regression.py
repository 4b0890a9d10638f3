"""MDNet's box regression: ridge regression from a box's features to its error."""

import numpy as np
import torch
from torch import Tensor

from followspot.boxes import Box


def box_errors(boxes: np.ndarray, target: Box) -> np.ndarray:
    """(N, 4): the centre's offset over the size, and the log of the size's ratio."""
    offsets = target.centre - boxes[:, :2] - boxes[:, 2:] / 2
    return np.hstack([offsets / boxes[:, 2:], np.log(target.size / boxes[:, 2:])])


def corrected(boxes: np.ndarray, errors: np.ndarray) -> np.ndarray:
    errors = np.clip(errors, -0.5, 0.5)
    sizes = boxes[:, 2:] * np.exp(errors[:, 2:])
    return np.hstack([boxes[:, :2] + boxes[:, 2:] * (0.5 + errors[:, :2]) - sizes / 2, sizes])


class BoxRegressor:
    def __init__(self, features: Tensor, boxes: np.ndarray, target: Box, ridge: float) -> None:
        errors = torch.from_numpy(box_errors(boxes, target)).to(features)
        self.feature_mean, self.error_mean = features.mean(0), errors.mean(0)
        centred = features - self.feature_mean
        gram = centred @ centred.T + ridge * torch.eye(len(centred), device=centred.device)
        self.weights = centred.T @ torch.linalg.solve(gram, errors - self.error_mean)

    def __call__(self, features: Tensor, boxes: np.ndarray) -> np.ndarray:
        errors = (features - self.feature_mean) @ self.weights + self.error_mean
        return corrected(boxes, errors.cpu().numpy())
