"""Exemplar and search crops. Pair `index` depends on the seed and on nothing else."""

from typing import Any

import numpy as np
from torch.utils.data import Dataset

from datamodules.augmentation import Augmentation, PixelChanges, happens
from datamodules.canvas import Pose, random_pose
from datamodules.patches import Patch, PatchStore
from datamodules.scenes import Rng, Scenes
from datamodules.sources import PhotoSource, Source, pick
from followspot.boxes import Box
from followspot.tracking.crops import CropGeometry

SLIDES = 30, 10  # crop pixels that a kept backdrop moves, since the exemplar and the recent crop
DISGUISE = Augmentation(scale=0.04, stretch=0.35, rotation=20, spin=0.35)


class PairDataset(Dataset):
    """Each item holds

    - `exemplar` and `search`: (side, side, 3) uint8 RGB;
    - `exemplar_size`: (2,), the target's width and height in the exemplar crop;
    - `box`: (4,), its x, y, w, h in the search crop;
    - `present`: false if the search crop shows something else, or the target is hidden;
    - `recent` and `recent_size`, like the exemplar's, if the augmentation asks for them.
    """

    def __init__(
        self,
        sources: list[Source],
        shares: np.ndarray,
        geometry: CropGeometry,
        augmentation: Augmentation,
        cache_megabytes: int,
        seed: int,
        pairs_per_draw: int = 1,
    ) -> None:
        self.sources = sources
        self.geometry = geometry
        self.vary = augmentation
        self.seed = seed
        self.pairs_per_draw = pairs_per_draw
        self.shares = np.cumsum(shares)[:-1]
        self.patches = PatchStore(geometry, augmentation, cache_megabytes)
        self.pixels = PixelChanges(augmentation)
        self.scenes = Scenes(sources, self.patches, self.pixels, augmentation)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng, vary, geometry = np.random.default_rng([self.seed, index]), self.vary, self.geometry
        draws = rng
        if self.pairs_per_draw > 1:
            draws = np.random.default_rng([self.seed, index // self.pairs_per_draw, 1])
        source = self.sources[np.searchsorted(self.shares, draws.random())]
        pasted = source.has_masks and draws.random() < vary.paste_target
        first, second, third = source.draw(draws, pasted)
        present = True
        if rng.random() < vary.negative:
            other = source.draw(rng, pasted)[0]
            is_photo = isinstance(source, PhotoSource)
            if other.image != first.image if is_photo else other.image.parent != first.image.parent:
                second, present = other, False
        has_recent = happens(vary.recent, rng)
        targets = list(map(self.patches.target, [first, second, third][: 2 + has_recent]))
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

        box, backdrop = search_pose.box_of(targets[1]), None
        behind: list[np.ndarray | None] = [None, None]
        if pasted and happens(vary.same_backdrop, rng):
            backdrop = self.scenes.backdrop(geometry.search_size, rng)
            behind = [self._part_of(backdrop, rng.normal(box.centre, slide)) for slide in SLIDES]
        if disguised := happens(vary.disguise, rng):
            exemplar_pose = self._disguised(targets[0], mirror, rng)

        exemplar = self.scenes.show(
            targets[0], exemplar_pose, geometry.exemplar_size, rng, behind[0]
        )
        if disguised and rng.random() < 0.5:
            exemplar = self.pixels.relight(exemplar, rng)
        hidden = present and happens(vary.hidden, rng)
        show = self.scenes.show_without if hidden else self.scenes.show
        search = show(targets[1], search_pose, geometry.search_size, rng, backdrop)
        others = self.scenes.crowd(search, targets[1], box, source, rng)
        crops = {"exemplar": exemplar, "search": search}
        sizes = {"exemplar_size": exemplar_pose.box_of(targets[0]).size}
        if has_recent:
            wrong = others if present else targets[1:2]
            shown = pick(rng, wrong) if wrong and rng.random() < vary.misled else targets[2]
            crops["recent"], sizes["recent_size"] = self._recent(shown, mirror, behind[1], rng)
        item = dict(zip(crops, self.pixels.vary(list(crops.values()), rng), strict=True))
        item |= {name: size.astype(np.float32) for name, size in sizes.items()}
        if vary.recent and not has_recent:
            item |= {"recent": item["exemplar"], "recent_size": item["exemplar_size"]}
        return item | {"box": np.array(box, np.float32), "present": present and not hidden}

    def _choose_box(
        self, targets: list[Patch], source: Source, pasted: bool, rng: Rng
    ) -> list[Patch]:
        """People box parts and regions too, and draw loose or tight boxes."""
        in_photo = isinstance(source, PhotoSource) and not pasted
        if in_photo and rng.random() < self.vary.region:
            targets = [self.scenes.photo(rng)] * len(targets)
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

    def _disguised(self, target: Patch, mirror: bool, rng: Rng) -> Pose:
        side = self.geometry.exemplar_size
        return random_pose(target, self.geometry, side, DISGUISE, 1, mirror, rng)

    def _recent(
        self, target: Patch, mirror: bool, backdrop: np.ndarray | None, rng: Rng
    ) -> tuple[np.ndarray, np.ndarray]:
        """The crop around a box as inexact as a tracker's, and that box's size in it."""
        drifted = rng.random() < self.vary.misled
        spread = [[0.4], [0.25]] if drifted else [[0.07], [0.12]]
        box, (shift, growth) = target.box, rng.normal(0, spread, (2, 2))
        target = target.with_box(
            Box.around(box.centre + shift * box.size, box.size * np.exp(growth))
        )
        side = self.geometry.exemplar_size
        pose = random_pose(target, self.geometry, side, self.vary, 0.4, mirror, rng)
        return self.scenes.show(target, pose, side, rng, backdrop), pose.box_of(target).size

    def _part_of(self, backdrop: np.ndarray, centre: np.ndarray) -> np.ndarray:
        side = self.geometry.exemplar_size
        left, top = np.clip(centre - side / 2, 0, len(backdrop) - side).astype(int)
        return backdrop[top : top + side, left : left + side].copy()
