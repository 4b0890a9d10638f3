"""Drawing patches into a training crop."""

from typing import NamedTuple

import cv2
import numpy as np

from datamodules.augmentation import Augmentation, happens
from datamodules.patches import Patch
from followspot.boxes import Box
from followspot.tracking.crops import CropGeometry, crop

UNIT_SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


class Pose(NamedTuple):
    """A patch's box centre goes to `position` in the crop, after the 2x2 map `linear`."""

    linear: np.ndarray
    position: np.ndarray

    def box_of(self, patch: Patch) -> Box:
        return Box.enclosing((patch.outline - patch.box.centre) @ self.linear.T + self.position)


def linear_map(
    zoom: float, angle: float = 0, stretch: float = 0, shear: float = 0, mirror: bool = False
) -> np.ndarray:
    cos, sin, wide = np.cos(angle), np.sin(angle), np.exp(stretch / 2)
    shape = np.array([[-wide if mirror else wide, shear], [0, 1 / wide]])
    return zoom * np.array([[cos, -sin], [sin, cos]]) @ shape


def random_pose(
    patch: Patch,
    geometry: CropGeometry,
    side: int,
    vary: Augmentation,
    strength: float,
    mirror: bool,
    rng: np.random.Generator,
) -> Pose:
    """The target in the middle of a crop, at about the scale that a tracker would give it."""
    scale, stretch, shear, turn = np.clip(rng.normal(size=4), -2, 2) * strength
    angle: float = np.radians(turn * vary.rotation * (4 if rng.random() < vary.spin else 1))
    if strength == 1 and happens(vary.roll, rng):
        angle = rng.uniform(-np.pi, np.pi)
    shape = linear_map(1, angle, stretch * vary.stretch, shear * vary.stretch / 2, mirror)
    shaped = Pose(shape, np.zeros(2)).box_of(patch)
    zoom = geometry.zoom(shaped.size) * np.exp(scale * vary.scale)
    return Pose(shape * zoom, side / 2 - shaped.centre * zoom)


def _in_patch(patch: Patch, pose: Pose, points: np.ndarray) -> np.ndarray:
    """Where (..., 2) points of the crop are in the patch."""
    (a, b), (c, d) = pose.linear.tolist()
    inverse = np.array([[d, -c], [-b, a]]) / (a * d - b * c)
    return patch.box.centre + (points - pose.position) @ inverse


def fills_crop(patch: Patch, pose: Pose, side: int) -> bool:
    """Whether nothing behind the patch would show."""
    height, width, channels = patch.image.shape
    corners = _in_patch(patch, pose, side * UNIT_SQUARE)
    return channels == 3 and bool(((corners > 2) & (corners < (width - 2, height - 2))).all())


def draw(patch: Patch, pose: Pose, side: int, canvas: np.ndarray | None = None) -> np.ndarray:
    """The crop with the patch drawn over `canvas`, or over the patch's mean colour."""
    centre = _in_patch(patch, pose, np.full(2, side / 2))
    if canvas is None:
        return crop(patch.image, centre, pose.linear, side, patch.fill)
    if patch.image.shape[2] == 3:
        return crop(patch.image, centre, pose.linear, side, canvas)
    layer = crop(patch.image, centre, pose.linear, side, (0, 0, 0, 0))
    alpha = cv2.extractChannel(layer, 3)
    x, y, w, h = cv2.boundingRect(alpha)
    if w and h:
        area = np.s_[y : y + h, x : x + w]
        weight = alpha[area] * np.float32(1 / 255)
        colour = cv2.cvtColor(layer[area], cv2.COLOR_RGBA2RGB)
        canvas[area] = cv2.blendLinear(colour, canvas[area], weight, 1 - weight)
    return canvas
