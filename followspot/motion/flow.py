"""Optical flow between two square patches, at chosen points."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Protocol

import cv2
import numpy as np

WINDOW, LEVELS = 15, 2  # Lucas-Kanade's: pixels, and halvings of the patch
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)


class Patch(NamedTuple):
    rgb: np.ndarray  # (S, S, 3) uint8
    grey: np.ndarray

    @classmethod
    def of(cls, rgb: np.ndarray) -> "Patch":
        return cls(rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))


class Flow(Protocol):
    def __call__(self, before: Patch, after: Patch, places: np.ndarray) -> np.ndarray:
        """The (N, 2) x and y motion at (N, 2) float32 places of the first patch."""


class DenseFlow(ABC):
    @abstractmethod
    def field(self, before: Patch, after: Patch) -> np.ndarray:
        """(S, S, 2): the x and y motion of each pixel."""

    def __call__(self, before: Patch, after: Patch, places: np.ndarray) -> np.ndarray:
        return cv2.remap(self.field(before, after), places[None], None, cv2.INTER_LINEAR)[0]


class Dis(DenseFlow):
    """OpenCV's Dense Inverse Search."""

    def __init__(self) -> None:
        self.method = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self.method.setFinestScale(1)

    def __reduce__(self) -> tuple[type, tuple]:
        """OpenCV's object cannot be pickled or copied, and holds nothing between calls."""
        return Dis, ()

    def field(self, before: Patch, after: Patch) -> np.ndarray:
        return self.method.calc(before.grey, after.grey, None)  # type: ignore[call-overload]


def lucas_kanade(before: Patch, after: Patch, places: np.ndarray) -> np.ndarray:
    """For a few points, it is faster than any dense flow."""
    moved, _, _ = cv2.calcOpticalFlowPyrLK(
        before.grey, after.grey, places, None, None, None, (WINDOW, WINDOW), LEVELS, STOP
    )
    return moved - places
