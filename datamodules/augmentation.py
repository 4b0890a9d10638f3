"""How pairs are varied: the settings, and the pixel-level changes, which are albumentations'."""

import random
from dataclasses import dataclass

import albumentations as A
import cv2
import numpy as np


@dataclass
class Augmentation:
    """The defaults are SiamFC's. Settings from `flip` on are probabilities.

    Args:
        shift: The target's largest distance from the search crop's centre, in crop pixels.
        scale: Standard deviation of the log of the search crop's zoom error.
        stretch: Standard deviation of the log of its change of aspect, and of its shear.
        rotation: Standard deviation of the search crop's rotation, in degrees.
        flip: Both crops are mirrored; one time in four, only one of them.
        spin: The search crop turns four times as far.
        colour: A crop's brightness, contrast, gamma and tint change.
        blur: A crop gets motion blur, low resolution or JPEG artefacts.
        grey: Both crops lose their colour.
        paste_target: A target with a mask is cut out and pasted on other backdrops.
        distractor: One to three cut-outs are pasted near the target.
        occluder: A cut-out covers part of the target.
        backdrop: What lies outside the image is another photo, not the mean colour.
        reframe: The edges of the box move, alike in both crops.
        part: In a photo, the target is a part of the object.
        region: In a photo, the target is an arbitrary region.
        negative: The search crop does not hold the target.
        same_backdrop: A pasted target keeps its backdrop, which slides behind it.
        disguise: The exemplar is turned, stretched or recoloured far more than usual.
        recent: A third crop shows the target shortly before the search, loosely boxed.
        misled: That crop shows a wrong object; and, as often, its box has drifted far.
        roll: The search crop turns by any angle.
        tiny: All crops have the detail of a target 8 to 24 pixels wide.
        hidden: The target is missing from its scene, which is otherwise as it was.
    """

    shift: float = 4.0
    scale: float = 0.025
    stretch: float = 0.025
    rotation: float = 0.0
    flip: float = 0.0
    spin: float = 0.0
    colour: float = 0.0
    blur: float = 0.0
    grey: float = 0.0
    paste_target: float = 0.0
    distractor: float = 0.0
    occluder: float = 0.0
    backdrop: float = 0.0
    reframe: float = 0.0
    part: float = 0.0
    region: float = 0.0
    negative: float = 0.0
    same_backdrop: float = 0.0
    disguise: float = 0.0
    recent: float = 0.0
    misled: float = 0.0
    roll: float = 0.0
    tiny: float = 0.0
    hidden: float = 0.0


class PixelChanges:
    def __init__(self, settings: Augmentation) -> None:
        self.settings = settings
        self.light = [
            A.RandomBrightnessContrast(0.15, 0.3, p=1),
            A.RandomGamma((60, 170), p=1),
            A.RGBShift(20, 20, 20, p=1),
        ]
        self.blurs = [
            A.MotionBlur((3, 11), allow_shifted=False, p=1),
            A.Downscale((0.25, 0.6), {"downscale": 3, "upscale": 1}, p=1),  # area, then linear
            A.ImageCompression(quality_range=(15, 60), p=1),
        ]
        self.recolourings = [A.ChannelShuffle(p=1), A.RGBShift(70, 70, 70, p=1)]
        self.drastic_light = [
            A.RandomBrightnessContrast((-0.3, 0.35), (-0.6, 0.2), p=1),
            A.RandomGamma((35, 280), p=1),
            A.RGBShift(55, 55, 55, p=1),
        ]
        self.to_grey = A.ToGray(p=1)

    def vary(self, crops: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
        grey = rng.random() < self.settings.grey
        if happens(self.settings.tiny, rng):
            factor = rng.uniform(0.15, 0.45)
            crops = [_coarsened(image, factor) for image in crops]
        varied = []
        for image in crops:
            if rng.random() < self.settings.colour:
                image = _apply_one(self.light, image, rng)
            if rng.random() < self.settings.blur:
                image = _apply_one(self.blurs, image, rng)
            varied.append(_apply_one([self.to_grey], image, rng) if grey else image)
        return varied

    def relight(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A drastic change of light."""
        return _apply_one(self.drastic_light, image, rng)

    def recolour(self, cutout: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A look-alike of an RGBA cut-out."""
        rgb = _apply_one(self.recolourings, np.ascontiguousarray(cutout[..., :3]), rng)
        return np.dstack([rgb, cutout[..., 3]])


def happens(probability: float, rng: np.random.Generator) -> bool:
    """Draws no number for a change that is off, so that the other changes stay as they were."""
    return probability > 0 and rng.random() < probability


def _coarsened(image: np.ndarray, factor: float) -> np.ndarray:
    small = cv2.resize(image, [round(len(image) * factor)] * 2, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, image.shape[:2])


def _apply_one(transforms: list, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    transform = transforms[rng.integers(len(transforms))]
    transform.set_random_state(rng, random.Random(int(rng.integers(2**32))))
    return transform(image=image)["image"]
