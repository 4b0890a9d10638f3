"""The state that trackers keep between frames."""

import math

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.tracking.crops import CropGeometry, crop, mean_colour
from followspot.tracking.frames import Image

MIN_SIDE, BLANK_LOGIT = 4.0, -10.0


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def sigmoids(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


class Target:
    """A centre that stays in the frame and a size that stays bounded, with crops around them."""

    def __init__(self, frame: np.ndarray, box: Box, geometry: CropGeometry) -> None:
        self.geometry, self.fill = geometry, mean_colour(frame)
        self.centre, self.size = box.centre, box.size
        self.frame_size = np.array(frame.shape[1::-1], float)
        self.smallest = np.minimum(self.size, MIN_SIDE)
        self.largest = np.maximum(self.size, self.frame_size)

    @property
    def box(self) -> Box:
        return Box.around(self.centre, self.size)

    @property
    def zoom(self) -> float:
        return self.geometry.zoom(self.size)

    @property
    def search_side(self) -> float:
        """Of the search crop, in the frame."""
        return self.geometry.search_size / self.zoom

    def exemplar(self, frame: Image) -> np.ndarray:
        return crop(frame, self.centre, self.zoom, self.geometry.exemplar_size, self.fill)

    def search(self, frame: Image, zoom: float) -> np.ndarray:
        return crop(frame, self.centre, zoom, self.geometry.search_size, self.fill)

    def is_blank(self, view: np.ndarray, corner: np.ndarray, zoom: float) -> bool:
        """Whether a crop shows one colour of the frame, whose edge could then pass for a target."""
        (x, y), (width, height) = corner.tolist(), self.frame_size.tolist()
        left, top, right, bottom = (
            max(int(edge * zoom), 0) for edge in (1 - x, 1 - y, width - 1 - x, height - 1 - y)
        )
        inside = view[top + 1 : bottom, left + 1 : right]
        return inside.size > 0 and float(cv2.meanStdDev(inside)[1].max()) < 0.5

    def move(self, centre: np.ndarray, size: np.ndarray) -> None:
        self.centre = np.minimum(np.maximum(centre, 0), self.frame_size)
        self.size = np.minimum(np.maximum(size, self.smallest), self.largest)
