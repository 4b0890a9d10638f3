"""MDNet's online tracking on one shared feature map a frame."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np
import torch
from torch import Tensor

from dfcnet.lite_network import DfcnetLiteNetwork, pool
from dfcnet.regression import BoxRegressor, OnlineRidge
from dfcnet.sampling import AROUND, RESHAPING, Sampler
from dfcnet.tracker import SHIFT, MdnetTracker
from followspot.boxes import Box, overlap
from followspot.tracking.frames import Image
from followspot.tracking.target import BLANK_LOGIT

REACH = 1.6  # of the search, in mean sides of the target
NEARBY = Sampler("gaussian", 0.1, 1.05)
OVERLAP_GAIN, LEAST_OVERLAP = 12, 0.2
HEAD_WEIGHT, WINDOW_BONUS = 1.5, 4.5
# The size follows the regression not at all at the first logit, and at SIZE_RATE from the second.
RESIZE_LOGITS, SIZE_RATE = (2, 6), 0.3
ASPECT_PULL = 0.4  # towards the first box's shape
LESSON_LOGIT, LESSONS = 4, 40  # the least that a keyframe needs to teach, and how many are kept
RIVALS, RIVAL_OVERLAP, NEIGHBOURS = 16, 0.35, 8  # a lesson's boxes


def variations(view: np.ndarray) -> list[np.ndarray]:
    """Mirrored, turned both ways and blurred, about the box at its centre."""
    middle = ((len(view) - 1) / 2,) * 2
    turns = [cv2.getRotationMatrix2D(middle, degrees, 1) for degrees in (15, -15)]
    return [
        cv2.flip(view, 1),
        *(cv2.warpAffine(view, t, view.shape[:2], borderMode=cv2.BORDER_REPLICATE) for t in turns),
        cv2.GaussianBlur(view, (0, 0), 2.5),
    ]


@dataclass(eq=False, repr=False)
class DfcnetLiteTracker(MdnetTracker):
    """Candidates lie on a grid over a view that widens on failure, and regression sets the size.

    The online head alone soon learns its own mistakes. So it only corrects, within bounds, a
    box's overlap as predicted by a regressor that never forgets the first frame.
    """

    overlap: OnlineRidge = field(init=False)  # from a box's features to its IoU with the target
    first_size: np.ndarray = field(init=False)

    # Of one frame's view, from `look` on.
    widening: float = field(init=False)
    zoom: float = field(init=False)
    view: np.ndarray = field(init=False)
    cells: Tensor = field(init=False)

    def skip(self) -> None:
        """Only keyframes count towards an update, which costs as much as several of them."""

    def look(self, frame: Image) -> None:
        self.widening = math.sqrt(self.shift / SHIFT)
        self.zoom = self.target.zoom / self.widening
        side = self.engine.geometry.search_size / self.zoom
        self.area = Box.around(self.target.centre, (side, side))
        self.view = self.target.search(frame, self.zoom)
        self.cells = self._embed(self.view)

    def _embed(self, view: np.ndarray) -> Tensor:
        (cells,) = self.engine.run("embed", view[None])
        return torch.from_numpy(cells[0]).to(self.device)

    def _pool(self, cells: Tensor, boxes: np.ndarray) -> Tensor:
        return pool(cells, (boxes - [*self.area[:2], 0, 0]) * self.zoom)

    def features(self, boxes: np.ndarray) -> Tensor:
        return self._pool(self.cells, boxes)

    def _overlaps(self, boxes: np.ndarray) -> Tensor:
        return torch.from_numpy(overlap(boxes, self.target.box)[:, None]).to(self.cells)

    @torch.no_grad()
    def fit_regressors(self) -> None:
        network, target = self.engine.network, self.target.box
        assert isinstance(network, DfcnetLiteNetwork)
        self.first_size = target.size
        boxes = self.sample(RESHAPING, 300)
        features = self.features(boxes)
        self.regressor = BoxRegressor(features, boxes, target, self.ridge, network.box_prior)

        maps = [self.cells, self.cells, *map(self._embed, variations(self.view))]
        shares = [np.vstack([self.sample(AROUND, 33), self.sample(RESHAPING, 17)]) for _ in maps]
        features = torch.cat(list(map(self._pool, maps, shares)))
        overlaps, room = self._overlaps(np.vstack(shares)), LESSONS * (RIVALS + NEIGHBOURS)
        self.overlap = OnlineRidge(features, overlaps, self.ridge, network.overlap_prior, room)

    def logits(self, features: Tensor) -> Tensor:
        from_overlap = OVERLAP_GAIN * (self.overlap(features)[:, 0] - LEAST_OVERLAP)
        return from_overlap + HEAD_WEIGHT * (self.head.logits(features) / 4).tanh()

    def locate(self) -> tuple[Box, float]:
        if self.target.is_blank(self.view, np.array(self.area[:2]), self.zoom):
            return self.target.box, BLANK_LOGIT
        grid, window = self._grid()
        grid_features = self.features(grid)
        grid_logits = self.logits(grid_features).cpu().numpy()
        best = [int((grid_logits + window).argmax())]
        rough = Box(*self.regressor(grid_features[best], grid[best])[0])

        boxes = NEARBY(self.rng, rough, 16, self.area)
        features = self.features(boxes)
        logit = self.logits(features).max().item()
        if logit > 0:
            self._move_towards(Box(*self.regressor(features, boxes).mean(0)), logit)
        if logit > LESSON_LOGIT:
            self._learn_overlaps(grid, grid_logits)
        return self.target.box, logit

    def _grid(self) -> tuple[np.ndarray, np.ndarray]:
        """Copies of the last box all over the view, and each one's bonus for being near it."""
        last, steps = self.target.box, np.linspace(-1, 1, math.isqrt(self.candidates))
        steps = REACH * steps * np.sqrt(np.abs(steps))  # denser near the last box
        moves = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        boxes = last + np.pad(moves * self.widening * (last.w + last.h) / 2, ((0, 0), (0, 2)))
        return boxes, WINDOW_BONUS * np.exp(-np.square(moves).sum(1))

    def _move_towards(self, found: Box, logit: float) -> None:
        """Unchecked, the box shrinks onto a part of a hidden target, and its shape runs away."""
        size = self.target.size
        since_first = np.log(size / self.first_size)
        growth = np.log(found.size / size) - ASPECT_PULL * (since_first - since_first.mean())
        rate = np.interp(logit, RESIZE_LOGITS, (0, SIZE_RATE))
        self.target.move(found.centre, size * np.exp(rate * growth))

    def _learn_overlaps(self, grid: np.ndarray, logits: np.ndarray) -> None:
        """From the likeliest boxes that are not the target, and from some that are."""
        elsewhere = overlap(grid, self.target.box) < RIVAL_OVERLAP
        rivals = grid[elsewhere][np.argsort(-logits[elsewhere])[:RIVALS]]
        boxes = np.vstack([rivals, self.sample(RESHAPING, NEIGHBOURS)])
        self.overlap.learn(self.features(boxes), self._overlaps(boxes))
