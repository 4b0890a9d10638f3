"""Carrying a box to the next frame with optical flow: equations 2 and 3."""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.motion.flow import Flow, Patch
from followspot.tracking.crops import crop
from followspot.tracking.frames import Image

FILL = (128, 128, 128)
# A frame's view serves the next frame too, unless the box has moved or grown by more than these.
MOST_OFFSET, MOST_GROWTH = 0.08, 0.1


class View(NamedTuple):
    """A square patch of a frame: a box and a margin around it, stretched."""

    patch: Patch
    origin: Box  # the box that it is centred on and scaled for
    zoom_x: float
    zoom_y: float

    def place_of(self, box: Box) -> complex:
        """The box's centre, as x + iy in OpenCV's pixel coordinates."""
        x, y, w, h = self.origin
        middle = (len(self.patch.grey) - 1) / 2
        return complex(
            middle + (box.x - x + (box.w - w) / 2) * self.zoom_x,
            middle + (box.y - y + (box.h - h) / 2) * self.zoom_y,
        )

    def suits(self, box: Box) -> bool:
        offset = abs(self.place_of(box) - self.place_of(self.origin)) / len(self.patch.grey)
        growth = max(abs(box.w / self.origin.w - 1), abs(box.h / self.origin.h - 1))
        return offset < MOST_OFFSET and growth < MOST_GROWTH


class Propagator:
    """Moves `points` with the flow of a `size` px patch around the box.

    The `keep_ratio` of them nearest to the median motion are kept. Their mean motion moves the
    box, and `adaptive_ratio` of the change in their spread resizes it. Points are complex numbers.
    The patch covers the box and `margin` mean sides more, half of that on each side.
    """

    def __init__(
        self,
        flow: Flow,
        size: int,
        points: int,
        keep_ratio: float,
        adaptive_ratio: float,
        margin: float = 1,
    ) -> None:
        self.flow, self.size, self.adaptive_ratio = flow, size, adaptive_ratio
        self.margin = margin
        self.kept = max(2, round(keep_ratio * points))
        side = math.ceil(math.sqrt(points))
        steps = (np.arange(side, dtype=np.float32) + 0.5) / side - 0.5
        grid = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        self.grid = grid[np.linspace(0, len(grid) - 1, points).round().astype(int)]  # in box sizes
        self.box: Box
        self.before: View
        self.after: View | None = None

    def start(self, frame: Image, box: Box) -> None:
        self.after = None
        self.remember(frame, box)

    def remember(self, frame: Image, box: Box) -> None:
        """Keeps a patch, not the frame, whose memory the caller may reuse."""
        view = self.after if self.after and self.after.suits(box) else self._view(frame, box)
        self.box, self.before, self.after = box, view, None

    def _view(self, frame: Image, box: Box) -> View:
        margin = self.margin * (box.w + box.h) / 2
        zoom_x, zoom_y = self.size / (box.w + margin), self.size / (box.h + margin)
        pixels = crop(frame, box.centre, np.array([[zoom_x, 0], [0, zoom_y]]), self.size, FILL)
        return View(Patch.of(pixels), box, zoom_x, zoom_y)

    def carry(self, frame: Image) -> Box:
        """Where the remembered box is in `frame`. `remember` must follow, with the same frame."""
        (x, y, w, h), before = self.box, self.before
        *_, first_w, first_h = before.origin
        origin = Box(x + (w - first_w) / 2, y + (h - first_h) / 2, first_w, first_h)
        self.after = after = self._view(frame, origin)
        start = before.place_of(self.box)
        extent = np.array([w * before.zoom_x, h * before.zoom_y], np.float32)
        points = (self.grid * extent).view(np.complex64)[:, 0]
        places = (points + start).view(np.float32).reshape(-1, 2)
        pairs = self.flow(before.patch, after.patch, places)
        motion, median = pairs.view(np.complex64)[:, 0], np.sort(pairs, 0)[len(pairs) // 2]
        kept = np.abs(motion - complex(*median)).argsort()[: self.kept]
        points, motion = points[kept], motion[kept]
        points -= points.sum() / self.kept
        shift = complex(motion.sum()) / self.kept + start - after.place_of(origin)
        if not cmath.isfinite(shift):
            return self.box
        spreading = float(np.vdot(points, motion).real) / (
            float(np.vdot(points, points).real) + 1e-9
        )
        growth = self.adaptive_ratio * min(max(spreading, -0.2), 0.2)
        x += shift.real / after.zoom_x - w * growth / 2
        y += shift.imag / after.zoom_y - h * growth / 2
        return Box(x, y, w * (1 + growth), h * (1 + growth))

    def similarity(self, box: Box) -> float:
        """Normalised correlation of the remembered box's content with `carry`'s box; 0 if flat."""
        assert self.after is not None
        size = math.ceil(box.w * self.after.zoom_x), math.ceil(box.h * self.after.zoom_y)
        before, after = _content(self.before, self.box, size), _content(self.after, box, size)
        return float(before @ after) / (
            math.sqrt(float(before @ before) * float(after @ after)) + 1
        )


def _content(view: View, box: Box, size: tuple[int, int]) -> np.ndarray:
    place = view.place_of(box)
    values = cv2.getRectSubPix(
        view.patch.grey, size, (place.real, place.imag), patchType=cv2.CV_32F
    )
    return values.ravel() - cv2.mean(values)[0]
