"""Boxes: 0-based x, y, w, h in pixels, where pixel (0, 0) covers [0, 1) x [0, 1)."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from followspot.errors import InputError


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def parse(cls, text: str) -> "Box":
        """Four numbers as they are typed, or pasted from Python or a spreadsheet."""
        numbers = re.sub(r"(?<![\w.])[a-zA-Z][\w.]*\(|[][()]", " ", text).strip()
        if ";" in numbers or re.search(r"\d\t", numbers):  # then a comma is a decimal mark
            numbers = numbers.replace(",", ".")
        try:
            return cls(*map(float, re.split(r"\s*[,;]\s*|\s+", numbers)))
        except (TypeError, ValueError):
            raise InputError(f"the box {text!r} is not four numbers X,Y,W,H") from None

    @classmethod
    def around(cls, centre: Iterable[float], size: Iterable[float]) -> "Box":
        (x, y), (w, h) = map(float, centre), map(float, size)
        return cls(x - w / 2, y - h / 2, w, h)

    @classmethod
    def enclosing(cls, points: np.ndarray) -> "Box":
        """The smallest box around (N, 2) points."""
        (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
        return cls(left, top, right - left, bottom - top)

    @classmethod
    def for_polygon(cls, corners: np.ndarray) -> "Box":
        """VOT's start from a rotated truth: the enclosing box, scaled to the same area."""
        box, (x, y) = cls.enclosing(corners), corners.T
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        return cls.around(corners.mean(0), box.size * np.sqrt(area / (box.w * box.h)) + 1)

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.x + self.w / 2, self.y + self.h / 2])

    @property
    def size(self) -> np.ndarray:
        return np.array([self.w, self.h])

    def __str__(self) -> str:
        return ",".join(f"{value:g}" for value in self)


def are_fractions(boxes: ArrayLike) -> bool:
    """Whether (..., 4) boxes are measured in shares of the frame, as YOLO's are, not in pixels."""
    values = np.asarray(boxes, float)
    return bool(np.abs(values).max() <= 1 and values[..., 2:].min() < 1)


def checked_box(values: Iterable[float], width: int, height: int) -> Box:
    """`values` as a box that a tracker can start from in a frame of this size."""
    try:
        box = Box(*map(float, values))
    except (TypeError, ValueError):
        raise InputError(f"a box is four numbers x, y, w, h, not {values!r}") from None
    if not all(map(math.isfinite, box)):
        raise InputError(f"box {box} holds a value that is not a finite number")
    if box.w <= 0 or box.h <= 0:
        raise InputError(f"box {box} is empty: its width and height must be above 0")
    if are_fractions(box):
        raise InputError(
            f"box {box} is in fractions: give it in pixels of the {width}x{height} frame"
        )
    if box.x >= width or box.y >= height or box.x + box.w <= 0 or box.y + box.h <= 0:
        raise InputError(f"box {box} lies wholly outside the {width}x{height} frame")
    if max(box.w, box.h) > 4 * max(width, height):
        raise InputError(f"box {box} is over four times the size of the {width}x{height} frame")
    return box


def overlap(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Intersection over union of (..., 4) boxes, broadcast; 0 where either is empty or NaN."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    a_corner, a_size, b_corner, b_size = a[..., :2], a[..., 2:], b[..., :2], b[..., 2:]
    low = np.maximum(a_corner, b_corner)
    high = np.minimum(a_corner + a_size, b_corner + b_size)
    intersection = np.maximum(high - low, 0).prod(-1)
    union = a_size.prod(-1) + b_size.prod(-1) - intersection
    ratio = np.divide(intersection, union, out=np.zeros_like(union), where=union > 0)
    return np.minimum(ratio, 1)


def corners_of(boxes: np.ndarray) -> np.ndarray:
    """(..., 4) boxes to their (..., 4, 2) corners, clockwise from the top left."""
    return boxes[..., None, :2] + boxes[..., None, 2:] * [[0, 0], [1, 0], [1, 1], [0, 1]]
