"""A target's surroundings in a training crop: backdrops, distractors and occluders."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from datamodules.augmentation import Augmentation, PixelChanges
from datamodules.canvas import Pose, draw, fills_crop, linear_map
from datamodules.patches import Patch, PatchStore
from datamodules.sources import Source, pick
from followspot.boxes import Box, overlap
from followspot.tracking.crops import context_side

Rng = np.random.Generator


class Backdrop(NamedTuple):
    photo: Path
    zoom: float  # over the least that fills the crop
    offset: np.ndarray  # in x and y, as a share of the room that this zoom leaves
    mirror: bool


class Scenes:
    def __init__(
        self, sources: list[Source], patches: PatchStore, pixels: PixelChanges, vary: Augmentation
    ) -> None:
        self.patches = patches
        self.pixels = pixels
        self.vary = vary
        self.masked_sources = [source for source in sources if source.has_masks]
        self.photos = [scene for source in sources for scene in source.scenes]

    def photo(self, rng: Rng) -> Patch:
        return self.patches.backdrop(pick(rng, self.photos))

    def backdrop(self, side: int, rng: Rng) -> np.ndarray:
        return self._draw_backdrop(self._choose_backdrop(rng), side)

    def _choose_backdrop(self, rng: Rng) -> Backdrop:
        photo, zoom = pick(rng, self.photos), rng.uniform(1, 1.6)
        return Backdrop(photo, zoom, rng.uniform(-0.5, 0.5, 2), rng.random() < 0.5)

    def _draw_backdrop(self, choice: Backdrop, side: int) -> np.ndarray:
        scene = self.patches.backdrop(choice.photo)
        size = scene.box.size
        zoom = max(side / size.min(), 0.8) * choice.zoom
        position = side / 2 + choice.offset * (size * zoom - side)
        return draw(scene, Pose(linear_map(zoom, mirror=choice.mirror), position), side)

    def show(
        self, target: Patch, pose: Pose, side: int, rng: Rng, backdrop: np.ndarray | None = None
    ) -> np.ndarray:
        if backdrop is None and (_is_cutout(target) or rng.random() < self.vary.backdrop):
            choice = self._choose_backdrop(rng)
            if not fills_crop(target, pose, side):  # or decoding it would be wasted
                backdrop = self._draw_backdrop(choice, side)
        return draw(target, pose, side, backdrop)

    def show_without(
        self, target: Patch, pose: Pose, side: int, rng: Rng, backdrop: np.ndarray | None = None
    ) -> np.ndarray:
        """The target's scene. One that is no cut-out is covered by a piece of another photo."""
        if _is_cutout(target):
            return self.backdrop(side, rng) if backdrop is None else backdrop
        scene, box = self.show(target, pose, side, rng, backdrop), pose.box_of(target)
        cover = self.backdrop(side, rng)
        if rng.random() < 0.6:  # as plain as a wall, in the scene's own colours
            cover = cv2.resize(
                cv2.resize(scene, (2, 2), interpolation=cv2.INTER_AREA), (side, side)
            )
        x, y, w, h = map(round, Box.around(box.centre, box.size * rng.uniform(1.15, 1.5, 2)))
        weight = cv2.rectangle(np.zeros((side, side), np.float32), (x, y, w, h), (1,), cv2.FILLED)
        weight = cv2.blur(weight, [int(rng.integers(1, 10))] * 2)
        return cv2.blendLinear(cover, scene, weight, 1 - weight)

    def crowd(
        self, canvas: np.ndarray, target: Patch, box: Box, source: Source, rng: Rng
    ) -> list[Patch]:
        """Draws distractors beside the target's `box` and an occluder over it, and gives them."""
        side, drawn = len(canvas), list[Patch]()
        if not self.masked_sources:
            return drawn
        for _ in range(rng.integers(1, 4) if rng.random() < self.vary.distractor else 0):
            other = self._look_alike(target, source, rng)
            position = box.centre + rng.uniform(-0.35, 0.35, 2) * side
            beside = _beside(other, box, rng.uniform(0.75, 1.25), position, rng)
            if overlap(beside.box_of(other), box) < 0.2:
                draw(other, beside, side, canvas)
                drawn.append(other)
        if rng.random() < self.vary.occluder:
            other = self._cutout(pick(rng, self.masked_sources), rng)
            position = box.centre + rng.choice([-1, 1], 2) * rng.uniform(0.15, 0.6, 2) * box.size
            draw(other, _beside(other, box, rng.uniform(0.5, 1), position, rng), side, canvas)
            drawn.append(other)
        return drawn

    def _cutout(self, source: Source, rng: Rng) -> Patch:
        return self.patches.target(source.draw(rng, True)[0])

    def _look_alike(self, target: Patch, source: Source, rng: Rng) -> Patch:
        if _is_cutout(target) and rng.random() < 0.2:
            image = self.pixels.recolour(target.image, rng)
            change = image[::4, ::4].astype(int) - target.image[::4, ::4]
            if np.abs(change).mean() > 10:
                return target._replace(image=image)
        alike = source.has_masks and rng.random() < 0.7
        return self._cutout(source if alike else pick(rng, self.masked_sources), rng)


def _is_cutout(patch: Patch) -> bool:
    return patch.image.shape[2] == 4


def _beside(patch: Patch, box: Box, relative_size: float, position: np.ndarray, rng: Rng) -> Pose:
    zoom = relative_size * float(context_side(box.size) / context_side(patch.box.size))
    return Pose(linear_map(zoom, rng.normal(0, 0.1), mirror=rng.random() < 0.5), position)
