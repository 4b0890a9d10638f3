"""MDNet's generators of sample boxes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from followspot.boxes import Box, overlap

MIN_SIDE, ATTEMPTS = 10, 4


@dataclass(frozen=True)
class Sampler:
    """For n in [-1, 1], the centre moves by n x `shift` sides and the size by `scale` ** n."""

    kind: Literal["gaussian", "uniform", "anywhere"]
    shift: float
    scale: float
    aspect: float = 1.0
    overlaps: tuple[float, float] = (0.0, 1.0)

    def __call__(self, rng: np.random.Generator, box: Box, count: int, area: Box) -> np.ndarray:
        """Always (count, 4) boxes with an IoU in range, centred in `area` if they can be."""
        low, high = self.overlaps
        if (low, high) == (0, 1):
            return self._draw(rng, box, count, area)
        found = np.empty((0, 4))
        for attempt in range(1, ATTEMPTS + 1):
            boxes = self._draw(rng, box, (count - len(found)) * 2**attempt, area)
            ratios = overlap(boxes, box)
            found = np.vstack([found, boxes[(ratios >= low) & (ratios <= high)]])
            if len(found) >= count:
                break
        if not len(found):  # the box itself, or its neighbour
            found = np.array([box if high == 1 else box._replace(x=box.x + box.w)])
        return np.resize(found, (count, 4))

    def _draw(self, rng: np.random.Generator, box: Box, count: int, area: Box) -> np.ndarray:
        if self.kind == "gaussian":
            noise = np.clip(rng.normal(0, 0.5, (count, 5)), -1, 1)
        else:
            noise = rng.uniform(-1, 1, (count, 5))
        if self.kind == "anywhere":
            centres = area.centre + noise[:, :2] * area.size / 2
        else:
            centres = box.centre + noise[:, :2] * self.shift * (box.w + box.h) / 2
        sizes = box.size * self.scale ** noise[:, 2:3] * self.aspect ** noise[:, 3:]
        sizes = np.clip(sizes, np.minimum(box.size, MIN_SIDE), np.maximum(box.size, area.size))
        centres = np.clip(centres, area[:2], area[:2] + area.size)
        return np.hstack([centres - sizes / 2, sizes])


POSITIVES = Sampler("gaussian", 0.1, 1.3, overlaps=(0.7, 1))
FIRST_NEGATIVES = (
    Sampler("uniform", 1, 1.6, overlaps=(0, 0.5)),
    Sampler("anywhere", 0, 1.6, overlaps=(0, 0.5)),
)
NEGATIVES = Sampler("uniform", 2, 1.3, overlaps=(0, 0.3))
REGRESSION = Sampler("uniform", 0.3, 1.6, aspect=1.1, overlaps=(0.6, 1))
RESHAPING = Sampler("uniform", 0.25, 1.25, aspect=1.25, overlaps=(0.45, 1))
AROUND = Sampler("uniform", 1.6, 1.25, overlaps=(0, 0.45))
PRETRAINING_POSITIVES = Sampler("uniform", 0.1, 1.3, overlaps=(0.7, 1))
PRETRAINING_NEGATIVES = Sampler("uniform", 2, 1.6, overlaps=(0, 0.5))
