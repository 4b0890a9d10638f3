"""An online head in closed form: this video's target against this video's distractors."""

import cv2
import numpy as np

from followspot.tracking.survey import Survey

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
    """Ridge regression to 1 for the target and 0 for others, over a memory of fixed size.

    Its products are small and row by row: a larger one would leave BLAS's threads spinning.
    """

    def __init__(self, target: np.ndarray, others: list[np.ndarray]) -> None:
        count = 1 + POSITIVES + NEGATIVES  # the first row stays, and the others are two rings
        self.rows = np.zeros((count, len(target)), np.float32)
        self.gram = RIDGE * np.eye(count)
        self.labels = (np.arange(count) <= POSITIVES).astype(float)[:, None]
        self.positives = self.negatives = 0
        self._store(0, target)
        for other in others:
            self.add_negative(other)
        self.fit()

    def add_positive(self, description: np.ndarray) -> None:
        self._store(1 + self.positives % POSITIVES, description)
        self.positives += 1

    def add_negative(self, description: np.ndarray) -> None:
        self._store(1 + POSITIVES + self.negatives % NEGATIVES, description)
        self.negatives += 1

    def _store(self, row: int, description: np.ndarray) -> None:
        self.rows[row] = description
        self.gram[row] = self.gram[:, row] = self.rows @ self.rows[row]
        self.gram[row, row] += RIDGE

    def fit(self) -> None:
        shares = cv2.solve(self.gram, self.labels, flags=cv2.DECOMP_CHOLESKY)[1]
        self.weights = shares.ravel().astype(np.float32) @ self.rows

    def __call__(self, description: np.ndarray) -> float:
        return float(self.weights @ description)
