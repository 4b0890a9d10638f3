"""Scaling 16-bit and float frames to 8 bits. Thermal and lab cameras use little of their range."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import cv2
import numpy as np

SAMPLES = 9  # frames of a video from which its range is taken
TAIL = 0.1  # the percentage of pixels at each end that may be outliers
REACH = 2  # how far the range follows them, in spreads of the other pixels


class Levels(NamedTuple):
    """The values that become black and white."""

    black: float
    white: float

    @classmethod
    def of(cls, frames: Iterable[np.ndarray]) -> Self:
        """One range for all. Hot pixels, blank frames and a single flash do not widen it."""
        ranges = [(low, high) for low, high in map(_range, frames) if low < high] or [(0, 255)]
        lows, highs = (sorted(ends) for ends in zip(*ranges, strict=True))
        spare = len(ranges) // 5
        return cls(lows[spare], highs[-1 - spare])

    def apply(self, values: np.ndarray) -> np.ndarray:
        """As uint8. What is not a number becomes black."""
        shifted = np.subtract(values, self.black, dtype=np.result_type(values, np.float32))
        shifted *= 255 / (self.white - self.black)
        return (np.fmin(np.fmax(shifted, 0), 255) + 0.5).astype(np.uint8)


def _range(frame: np.ndarray) -> tuple[float, float]:
    smooth = cv2.medianBlur(frame.astype(np.float32), 3)
    values = smooth[np.isfinite(smooth)]
    measured = values[(values != 0) & (values != 65535)]  # dead rows and padding are not
    if measured.size and measured.min() < measured.max():
        values = measured
    if not values.size:
        return 0, 0
    least, most = float(values.min()), float(values.max())
    low, high = np.percentile(values[:: 1 + values.size // 500_000], [TAIL, 100 - TAIL]).tolist()
    reach = REACH * (high - low) or np.inf
    return max(least, low - reach), min(most, high + reach)
