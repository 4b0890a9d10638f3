"""An online head in closed form: this video's target against this video's distractors."""

import cv2
import numpy as np

POSITIVES, NEGATIVES, RIDGE = 32, 64, 0.12


class OnlineHead:
    """Ridge regression to 1 for the target and 0 for others, over a memory of fixed size.

    Its products are small and row by row: a larger one would leave BLAS's threads spinning.
    """

    def __init__(self, target: np.ndarray, others: list[np.ndarray]) -> None:
        count = 1 + POSITIVES + NEGATIVES  # the first row stays, and the others are two rings
        self.rows = np.zeros((count, len(target)), np.float32)
        self.gram = RIDGE * np.eye(count)
        self.labels = (np.arange(count) <= POSITIVES).astype(float)[:, None]
        self.weights = np.zeros(len(target), np.float32)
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

    def resemblance(self, description: np.ndarray) -> float:
        """The cosine with the nearest of the target's remembered looks."""
        return float((self.rows[: 1 + POSITIVES] @ description).max())
