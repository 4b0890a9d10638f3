"""The state that trackers keep between frames."""

import math

import numpy as np

from followspot.boxes import Box
from followspot.crops import CropGeometry, crop, mean_colour
from followspot.frames import Image

MIN_SIDE = 4.0


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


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

    def exemplar(self, frame: Image) -> np.ndarray:
        return crop(frame, self.centre, self.zoom, self.geometry.exemplar_size, self.fill)

    def search(self, frame: Image, zoom: float) -> np.ndarray:
        return crop(frame, self.centre, zoom, self.geometry.search_size, self.fill)

    def move(self, centre: np.ndarray, size: np.ndarray) -> None:
        self.centre = np.minimum(np.maximum(centre, 0), self.frame_size)
        self.size = np.minimum(np.maximum(size, self.smallest), self.largest)
