"""Carrying a box to the next frame with optical flow: equations 2 and 3."""

import math

import cv2
import numpy as np

from dfcnet.flow import Flow
from followspot.boxes import Box
from followspot.crops import crop

FILL = (128, 128, 128)


class Propagator:
    """Moves `points` with the flow of a `size` px patch around the box.

    The `keep_ratio` of them nearest to the median motion are kept. Their mean motion moves the
    box, and `adaptive_ratio` of the change in their spread resizes it.
    """

    def __init__(
        self, flow: Flow, size: int, points: int, keep_ratio: float, adaptive_ratio: float
    ) -> None:
        self.flow, self.size, self.adaptive_ratio = flow, size, adaptive_ratio
        self.kept = max(2, round(keep_ratio * points))
        side = math.ceil(math.sqrt(points))
        steps = (np.arange(side) + 0.5) / side - 0.5
        grid = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        self.grid = grid[np.linspace(0, len(grid) - 1, points).round().astype(int)]  # in box sizes

    def remember(self, frame: np.ndarray, box: Box) -> None:
        """Keeps a patch, not the frame, whose memory the caller may reuse."""
        self.box, self.zoom = box, self.size / (box.size + (box.w + box.h) / 2)
        self.patch = self._view(frame, box.centre)

    def _view(self, frame: np.ndarray, centre: np.ndarray) -> np.ndarray:
        return crop(frame, centre, np.diag(self.zoom), self.size, FILL)

    def carry(self, frame: np.ndarray) -> Box:
        """Where the remembered box is in `frame`."""
        field = self.flow(self.patch, self._view(frame, self.box.centre))
        points = self.grid * (self.box.size * self.zoom)
        places = (points + (self.size - 1) / 2).astype(np.float32)[None]
        motion = np.nan_to_num(cv2.remap(field, places, None, cv2.INTER_LINEAR)[0])
        median = np.sort(motion, axis=0)[len(motion) // 2]
        kept = np.square(motion - median).sum(1).argsort()[: self.kept]
        points, motion = points[kept], motion[kept]
        shift, points = motion.sum(0) / len(kept), points - points.sum(0) / len(kept)
        growth = min(max(float((points * motion).sum() / (points * points).sum()), -0.2), 0.2)
        size = self.box.size * (1 + self.adaptive_ratio * growth)
        return Box.around(self.box.centre + shift / self.zoom, size)

    def similarity(self, frame: np.ndarray, box: Box) -> float:
        """Normalised correlation of the remembered box's content with that of `box`; 0 if flat."""
        left, top = np.maximum((self.size - self.box.size * self.zoom) / 2, 0).astype(int)
        inside = np.s_[top : self.size - top, left : self.size - left]
        before, after = (
            cv2.cvtColor(patch[inside], cv2.COLOR_RGB2GRAY).ravel().astype(np.float32)
            for patch in (self.patch, self._view(frame, box.centre))
        )
        before -= before.sum() / len(before)
        after -= after.sum() / len(after)
        return float(before @ after) / (
            math.sqrt(float(before @ before) * float(after @ after)) + 1
        )
