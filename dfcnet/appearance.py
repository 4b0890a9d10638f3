"""An online head in closed form: this video's target against this video's distractors."""

from collections import deque

import cv2
import numpy as np

from followspot.survey import Survey

GRID = np.array([-0.3, 0, 0.3])
COLOUR_BINS, COLOUR_WEIGHT = [8, 8, 8], 0.7
POSITIVES, NEGATIVES, RIDGE = 32, 64, 0.3


def describe(survey: Survey, box: np.ndarray) -> np.ndarray:
    """A box (centre and size) as its features at 3 x 3 points and its colours."""
    cells, pixels = len(survey.features), len(survey.pixels)
    centre, size = (box[:2] - survey.corner) / survey.side, box[2:] / survey.side
    places = np.minimum(np.maximum((centre[:, None] + size[:, None] * GRID) * cells, 0), cells - 1)
    across, down = np.maximum(1 - np.abs(places[..., None] - np.arange(cells)), 0).astype(
        np.float32
    )
    look = (across @ (down @ survey.features.reshape(cells, -1)).reshape(3, cells, -1)).ravel()
    (left, top), (right, bottom) = (
        [min(max(int(value * pixels), 0), pixels - 1) for value in corner.tolist()]
        for corner in (centre - 0.4 * size, centre + 0.4 * size)
    )
    inside = survey.pixels[top : bottom + 1, left : right + 1]
    counts = cv2.calcHist([inside], [0, 1, 2], None, COLOUR_BINS, [0, 256] * 3).ravel()
    return np.concatenate(
        [look / (np.sqrt(look @ look) + 1e-6), COLOUR_WEIGHT * np.sqrt(counts / counts.sum())]
    )


class Appearance:
    """Ridge regression to 1 for the target and 0 for others, over a memory of fixed size."""

    def __init__(self, target: np.ndarray, others: list[np.ndarray]) -> None:
        self.first = target
        self.positives: deque[np.ndarray] = deque(maxlen=POSITIVES)
        self.negatives = deque(others, NEGATIVES)
        self.fit()

    def fit(self) -> None:
        rows = np.array([self.first, *self.positives, *self.negatives])
        labels = (np.arange(len(rows)) <= len(self.positives)).astype(np.float32)
        gram = rows @ rows.T + RIDGE * np.eye(len(rows), dtype=np.float32)
        self.weights = np.linalg.solve(gram, labels) @ rows

    def __call__(self, description: np.ndarray) -> float:
        return float(self.weights @ description)
