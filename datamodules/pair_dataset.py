"""Exemplar and search crops. Pair `index` depends on the seed and on nothing else."""

from typing import Any

import numpy as np
from torch.utils.data import Dataset

from datamodules.augmentation import Augmentation, PixelChanges
from datamodules.canvas import Pose, draw, linear_map, random_pose
from datamodules.patches import Patch, PatchStore
from datamodules.sources import PhotoSource, Source, pick
from followspot.boxes import Box, overlap
from followspot.crops import CropGeometry, context_side

Rng = np.random.Generator


class PairDataset(Dataset):
    """Each item holds

    - `exemplar` and `search`: (side, side, 3) uint8 RGB;
    - `exemplar_size`: (2,), the target's width and height in the exemplar crop;
    - `box`: (4,), its x, y, w, h in the search crop;
    - `present`: false if the search crop shows something else.
    """

    def __init__(
        self,
        sources: list[Source],
        shares: np.ndarray,
        geometry: CropGeometry,
        augmentation: Augmentation,
        cache_megabytes: int,
        seed: int,
    ) -> None:
        self.sources, self.geometry, self.vary, self.seed = sources, geometry, augmentation, seed
        self.shares = np.cumsum(shares)[:-1]
        self.masked_sources = [source for source in sources if source.has_masks]
        self.scenes = [scene for source in sources for scene in source.scenes]
        self.patches = PatchStore(geometry, augmentation, cache_megabytes)
        self.pixels = PixelChanges(augmentation)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng, vary, geometry = np.random.default_rng([self.seed, index]), self.vary, self.geometry
        source = self.sources[np.searchsorted(self.shares, rng.random())]
        pasted = source.has_masks and rng.random() < vary.paste_target
        first, second = source.draw(rng, pasted)
        present = True
        if rng.random() < vary.negative:
            other = source.draw(rng, pasted)[0]
            is_photo = isinstance(source, PhotoSource)
            if other.image != first.image if is_photo else other.image.parent != first.image.parent:
                second, present = other, False
        targets = [self.patches.target(first), self.patches.target(second)]
        if present:
            targets = self._choose_box(targets, source, pasted, rng)

        mirror = rng.random() < vary.flip
        exemplar_pose = random_pose(
            targets[0], geometry, geometry.exemplar_size, vary, 0.25, mirror, rng
        )
        mirror ^= rng.random() < vary.flip / 4
        search_pose = random_pose(targets[1], geometry, geometry.search_size, vary, 1, mirror, rng)
        shift = rng.uniform(-vary.shift, vary.shift, 2) * rng.choice([0.3, 1, 1])
        search_pose = search_pose._replace(position=search_pose.position + shift)

        crops = [
            self._scene(targets[0], exemplar_pose, geometry.exemplar_size, rng),
            self._busy_scene(targets[1], search_pose, source, rng),
        ]
        exemplar, search = self.pixels.vary(crops, rng)
        return {
            "exemplar": exemplar,
            "search": search,
            "exemplar_size": exemplar_pose.box_of(targets[0]).size.astype(np.float32),
            "box": np.array(search_pose.box_of(targets[1]), np.float32),
            "present": present,
        }

    def _choose_box(
        self, targets: list[Patch], source: Source, pasted: bool, rng: Rng
    ) -> list[Patch]:
        """People box parts and regions too, and draw loose or tight boxes."""
        in_photo = isinstance(source, PhotoSource) and not pasted
        if in_photo and rng.random() < self.vary.region:
            targets = [self.patches.backdrop(pick(rng, self.scenes))] * 2
            size, offset = rng.uniform(0.08, 0.3, 2), rng.uniform(-0.3, 0.3, 2)
        elif in_photo and rng.random() < self.vary.part:
            size = rng.uniform(0.4, 0.8, 2)
            offset = rng.uniform(-0.5, 0.5, 2) * (1 - size)
        elif rng.random() < self.vary.reframe:
            size, offset = rng.uniform(0.8, 1.25, 2), rng.uniform(-0.08, 0.08, 2)
        else:
            return targets
        boxes = (target.box for target in targets)
        return [
            target.with_box(Box.around(box.centre + offset * box.size, size * box.size))
            for target, box in zip(targets, boxes, strict=True)
        ]

    def _backdrop(self, side: int, rng: Rng) -> np.ndarray:
        scene = self.patches.backdrop(pick(rng, self.scenes))
        size = scene.box.size
        zoom = max(side / size.min(), 0.8) * rng.uniform(1, 1.6)
        position = side / 2 + rng.uniform(-0.5, 0.5, 2) * (size * zoom - side)
        return draw(scene, Pose(linear_map(zoom, mirror=rng.random() < 0.5), position), side)

    def _scene(self, target: Patch, pose: Pose, side: int, rng: Rng) -> np.ndarray:
        on_backdrop = _is_cutout(target) or rng.random() < self.vary.backdrop
        return draw(target, pose, side, self._backdrop(side, rng) if on_backdrop else None)

    def _busy_scene(self, target: Patch, pose: Pose, source: Source, rng: Rng) -> np.ndarray:
        """The search crop, with distractors beside the target and an occluder over it."""
        side, box = self.geometry.search_size, pose.box_of(target)
        canvas = self._scene(target, pose, side, rng)
        if not self.masked_sources:
            return canvas
        for _ in range(rng.integers(1, 4) if rng.random() < self.vary.distractor else 0):
            other = self._look_alike(target, source, rng)
            position = box.centre + rng.uniform(-0.35, 0.35, 2) * side
            beside = _beside(other, box, rng.uniform(0.75, 1.25), position, rng)
            if overlap(beside.box_of(other), box) < 0.2:
                draw(other, beside, side, canvas)
        if rng.random() < self.vary.occluder:
            other = self._cutout(pick(rng, self.masked_sources), rng)
            position = box.centre + rng.choice([-1, 1], 2) * rng.uniform(0.15, 0.6, 2) * box.size
            draw(other, _beside(other, box, rng.uniform(0.5, 1), position, rng), side, canvas)
        return canvas

    def _cutout(self, source: Source, rng: Rng) -> Patch:
        return self.patches.target(source.draw(rng, True)[0])

    def _look_alike(self, target: Patch, source: Source, rng: Rng) -> Patch:
        if _is_cutout(target) and rng.random() < 0.2:
            image = self.pixels.recolour(target.image, rng)
            if np.abs(image[::4, ::4].astype(int) - target.image[::4, ::4]).mean() > 10:
                return target._replace(image=image)
        alike = source.has_masks and rng.random() < 0.7
        return self._cutout(source if alike else pick(rng, self.masked_sources), rng)


def _is_cutout(patch: Patch) -> bool:
    return patch.image.shape[2] == 4


def _beside(patch: Patch, box: Box, relative_size: float, position: np.ndarray, rng: Rng) -> Pose:
    zoom = relative_size * float(context_side(box.size) / context_side(patch.box.size))
    return Pose(linear_map(zoom, rng.normal(0, 0.1), mirror=rng.random() < 0.5), position)
