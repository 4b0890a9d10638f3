"""MDNet's online tracking on one shared feature map a frame."""

import math
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from dfcnet.lite_network import pool
from dfcnet.regression import Ridge
from dfcnet.sampling import AROUND, RESHAPING, Sampler
from dfcnet.tracker import SHIFT, MdnetTracker
from followspot.boxes import Box, overlap
from followspot.tracking.frames import Image
from followspot.tracking.target import BLANK_LOGIT

REACH = 1.6  # of the search, in mean sides of the target
NEARBY = Sampler("gaussian", 0.1, 1.05)
OVERLAP_GAIN, LEAST_OVERLAP = 12, 0.2
HEAD_WEIGHT, WINDOW_BONUS, SIZE_RATE = 1.5, 3, 0.25


@dataclass(eq=False, repr=False)
class DfcnetLiteTracker(MdnetTracker):
    """Candidates lie on a grid over a view that widens on failure, and regression sets the size.

    The online head alone soon learns its own mistakes. So it only corrects, within bounds, a
    box's overlap as predicted by a regressor that is fitted once, on the first frame.
    """

    overlap: Ridge = field(init=False)  # from a box's features to its IoU with the target

    # Of one frame's view, from `look` on.
    widening: float = field(init=False)
    zoom: float = field(init=False)
    blank: bool = field(init=False)
    cells: Tensor = field(init=False)

    def look(self, frame: Image) -> None:
        self.widening = math.sqrt(self.shift / SHIFT)
        self.zoom = self.target.zoom / self.widening
        side = self.engine.geometry.search_size / self.zoom
        self.area = Box.around(self.target.centre, (side, side))
        view = self.target.search(frame, self.zoom)
        self.blank = self.target.is_blank(view, np.array(self.area[:2]), self.zoom)
        (cells,) = self.engine.run("embed", view[None])
        self.cells = torch.from_numpy(cells[0]).to(self.device)

    def features(self, boxes: np.ndarray) -> Tensor:
        return pool(self.cells, (boxes - [*self.area[:2], 0, 0]) * self.zoom)

    def fit_regressors(self, sampler: Sampler = RESHAPING, count: int = 300) -> None:
        super().fit_regressors(sampler, count)
        boxes = np.vstack([self.sample(AROUND, 200), self.sample(sampler, 100)])
        overlaps = torch.from_numpy(overlap(boxes, self.target.box)[:, None]).to(self.cells)
        self.overlap = Ridge(self.features(boxes), overlaps, self.ridge)

    def logits(self, features: Tensor) -> Tensor:
        first_frame = OVERLAP_GAIN * (self.overlap(features)[:, 0] - LEAST_OVERLAP)
        return first_frame + HEAD_WEIGHT * (self.head.logits(features) / 4).tanh()

    def locate(self) -> tuple[Box, float]:
        if self.blank:
            return self.target.box, BLANK_LOGIT
        boxes = NEARBY(self.rng, self._best_on_grid(), 16, self.area)
        features = self.features(boxes)
        logit = self.logits(features).max().item()
        if logit > 0:
            found, size = Box(*self.regressor(features, boxes).mean(0)), self.target.size
            rate = SIZE_RATE * min(logit / 8, 1)
            self.target.move(found.centre, size + rate * (found.size - size))
        return self.target.box, logit

    def _best_on_grid(self) -> Box:
        """The best of the last box's copies all over the view, after regression."""
        last, steps = self.target.box, np.linspace(-1, 1, math.isqrt(self.candidates))
        steps = REACH * steps * np.sqrt(np.abs(steps))  # denser near the last box
        grid = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        boxes = last + np.pad(grid * self.widening * (last.w + last.h) / 2, ((0, 0), (0, 2)))
        features = self.features(boxes)
        window = WINDOW_BONUS * np.exp(-np.square(grid).sum(1))
        best = [int((self.logits(features).cpu().numpy() + window).argmax())]
        return Box(*self.regressor(features[best], boxes[best])[0])
