"""MDNet's box regression: ridge regression from a box's features to its error."""

import numpy as np
import torch
from torch import Tensor

from followspot.boxes import Box

GRADIENT_STEPS = 3


def box_errors(boxes: np.ndarray, target: Box) -> np.ndarray:
    """(N, 4): the centre's offset over the size, and the log of the size's ratio."""
    corners, sizes = boxes[:, :2], boxes[:, 2:]
    offsets, growth = target.centre - corners - sizes / 2, np.log(target.size / sizes)
    return np.hstack([offsets / sizes, growth])


def corrected(boxes: np.ndarray, errors: np.ndarray) -> np.ndarray:
    errors = np.clip(errors, -0.5, 0.5)
    sizes = boxes[:, 2:] * np.exp(errors[:, 2:])
    return np.hstack([boxes[:, :2] + boxes[:, 2:] * (0.5 + errors[:, :2]) - sizes / 2, sizes])


class Ridge:
    """A linear map from (..., N, D) features to (..., N, K) values, fitted in closed form.

    Its weights shrink towards the (D, K) `prior`, or towards zero.
    """

    def __init__(
        self, features: Tensor, values: Tensor, ridge: float, prior: Tensor | None = None
    ) -> None:
        if prior is None:
            prior = features.new_zeros(features.shape[-1], values.shape[-1])
        feature_mean, value_mean = features.mean(-2, keepdim=True), values.mean(-2, keepdim=True)
        centred = features - feature_mean
        gram = centred @ centred.mT + ridge * torch.eye(features.shape[-2], device=features.device)
        unexplained = values - value_mean - centred @ prior
        self.weights = prior + centred.mT @ torch.linalg.solve(gram, unexplained)
        self.bias = value_mean - feature_mean @ self.weights

    def __call__(self, features: Tensor) -> Tensor:
        return features @ self.weights + self.bias


class OnlineRidge(Ridge):
    """A Ridge to one value that goes on learning, from its first rows and the newest `room`."""

    def __init__(
        self, features: Tensor, values: Tensor, ridge: float, prior: Tensor | None, room: int
    ) -> None:
        super().__init__(features, values, ridge, prior)
        self.ridge, self.prior = ridge, 0.0 if prior is None else prior.detach()[:, 0]
        first = torch.cat([features, values], 1)
        self.mean = first.mean(0)
        self.rows = torch.cat([first - self.mean, first.new_zeros(room, first.shape[1])])
        self.kept, self.room, self.added = len(first), room, 0

    def learn(self, features: Tensor, values: Tensor) -> None:
        """Adds rows, and takes a few steps of conjugate gradients towards the new solution."""
        places = self.kept + torch.arange(self.added, self.added + len(values)) % self.room
        self.rows[places] = torch.cat([features, values], 1) - self.mean
        self.added += len(values)
        rows = self.rows[: self.kept + self.added]
        known, wanted, weights = rows[:, :-1], rows[:, -1], self.weights[:, 0]
        residual = (wanted - known @ weights) @ known - self.ridge * (weights - self.prior)
        direction = residual
        for _ in range(GRADIENT_STEPS):
            change = (known @ direction) @ known + self.ridge * direction
            error = residual @ residual + 1e-12
            length = error / (direction @ change + 1e-12)
            weights = weights + length * direction
            residual = residual - length * change
            direction = residual + (residual @ residual) / error * direction
        self.weights = weights[:, None]
        self.bias = self.mean[-1] - self.mean[None, :-1] @ self.weights


class BoxRegressor:
    def __init__(
        self,
        features: Tensor,
        boxes: np.ndarray,
        target: Box,
        ridge: float,
        prior: Tensor | None = None,
    ) -> None:
        errors = torch.from_numpy(box_errors(boxes, target)).to(features)
        self.errors = Ridge(features, errors, ridge, prior)

    def __call__(self, features: Tensor, boxes: np.ndarray) -> np.ndarray:
        return corrected(boxes, self.errors(features).cpu().numpy())
