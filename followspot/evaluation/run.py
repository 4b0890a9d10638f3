"""One tracker's pass over one sequence."""

from dataclasses import dataclass

import numpy as np

SKIPPED, START, FAILURE, TRACKED = 0, 1, 2, 3  # the first three are VOT's codes


@dataclass(eq=False)
class Run:
    boxes: np.ndarray  # (N, 4), 0-based; NaN where there is none
    status: np.ndarray  # (N,)
    seconds: np.ndarray | None = None  # (N,); 0 where the tracker was not called
    keyframes: int | None = None
    corners: np.ndarray | None = None  # (N, 4, 2), from trackers that give rotated boxes

    @classmethod
    def blank(cls, length: int) -> "Run":
        return cls(np.full((length, 4), np.nan), np.full(length, SKIPPED))
