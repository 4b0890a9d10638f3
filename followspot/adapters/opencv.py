"""OpenCV's tracker interface."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from followspot.presets.loading import load
from followspot.tracking.frames import as_rgb


class OpenCvTracker:
    """In place of `cv2.TrackerCSRT_create()`: BGR or grey frames in, and `ok, box` out."""

    def __init__(self, name: str | os.PathLike | None = None, **options: Any) -> None:
        self.tracker = load(name, **options)
        self.score = 0.0

    def init(self, image: np.ndarray, boundingBox: Iterable[float]) -> bool:
        """Gives True, which programs written for OpenCV's legacy trackers check."""
        self.score = self.tracker.init(as_rgb(image, bgr=True), boundingBox).score
        return True

    def update(self, image: np.ndarray) -> tuple[bool, tuple[int, int, int, int]]:
        """`ok` is false while the target is lost. The box is in whole pixels."""
        estimate = self.tracker.update(as_rgb(image, bgr=True))
        self.score = estimate.score
        x, y, w, h = map(round, estimate.box)
        return not estimate.lost, (x, y, max(w, 1), max(h, 1))

    def getTrackingScore(self) -> float:
        return self.score
