"""Dense optical flow between two square RGB patches."""

from typing import Protocol

import cv2
import numpy as np


class Flow(Protocol):
    def __call__(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """(S, S, 3) uint8 RGB patches to (S, S, 2): the x and y motion of each pixel."""


class Dis:
    """OpenCV's Dense Inverse Search."""

    def __init__(self) -> None:
        self.method = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self.method.setFinestScale(1)

    def __reduce__(self) -> tuple[type, tuple]:
        """OpenCV's object cannot be pickled or copied, and holds nothing between calls."""
        return Dis, ()

    def __call__(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        first, second = (cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY) for patch in (before, after))
        return self.method.calc(first, second, None)  # type: ignore[call-overload]
