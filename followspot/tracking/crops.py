"""Crop geometry, for training and tracking alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from followspot.tracking.frames import Image, LazyImage

Colour = tuple[float, ...]


def context_side(size: np.ndarray) -> np.ndarray:
    """SiamFC's square of context around a target of (2, ...) width and height."""
    margin = (size[0] + size[1]) / 2
    return np.sqrt((size[0] + margin) * (size[1] + margin))


@dataclass(frozen=True)
class CropGeometry:
    """The sides of a network's crops, and of the target's context square inside them.

    With a box head, cell i of a crop's feature map is centred on `cell_offset + stride * i`.
    """

    exemplar_size: int = 127
    search_size: int = 255
    context_size: int = 127
    narrow_size: int = 0  # of a smaller search crop, if the network takes one
    stride: int = 8
    cell_offset: float = 0.0

    def zoom(self, target_size: np.ndarray) -> float:
        """Crop pixels per frame pixel."""
        return self.context_size / float(context_side(target_size))


def mean_colour(image: np.ndarray) -> Colour:
    step = max(1, min(image.shape[:2]) // 48)
    return tuple(cv2.mean(image[::step, ::step])[:3])


def crop(
    image: Image,
    centre: np.ndarray,
    zoom: float | np.ndarray,
    side: int,
    outside: Colour | np.ndarray,
    interpolation: int = cv2.INTER_LINEAR,
) -> np.ndarray:
    """A `side` x `side` view whose point `side / 2 + zoom * (p - centre)` shows the image's `p`.

    `zoom` is a factor or a 2x2 matrix. What lies outside the image is the colour `outside`;
    or, if that is an array, the view is drawn onto it.
    """
    a, b, c, d = zoom.ravel().tolist() if isinstance(zoom, np.ndarray) else (zoom, 0, 0, zoom)
    x, y, middle = float(centre[0]) - 0.5, float(centre[1]) - 0.5, (side - 1) / 2  # OpenCV's origin
    matrix = np.array([[a, b, middle - a * x - b * y], [c, d, middle - c * x - d * y]])
    if isinstance(image, LazyImage):
        half = side / 2 / abs(a * d - b * c)
        image = image.around(x, y, half * (abs(d) + abs(b)) + 2, half * (abs(a) + abs(c)) + 2)
    if isinstance(outside, np.ndarray):
        mode = cv2.BORDER_TRANSPARENT
        return cv2.warpAffine(image, matrix, (side, side), outside, interpolation, mode)
    return cv2.warpAffine(image, matrix, (side, side), flags=interpolation, borderValue=outside)
