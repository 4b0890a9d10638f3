"""Tracking with a box head: one search crop gives position, size and aspect."""

import numpy as np

from followspot.boxes import Box
from followspot.engine import Engine
from followspot.target import Target
from followspot.tracker import Estimate, Tracker


class LiteTracker(Tracker):
    """
    Args:
        window_influence: How strongly a candidate near the last position is preferred.
        shape_penalty: How strongly a candidate of the last size and aspect is preferred.
        size_rate: The share of a size change that is taken in one frame, at a score of 1.
        lost_below: The score under which the target counts as lost.
    """

    def __init__(
        self,
        engine: Engine,
        window_influence: float,
        shape_penalty: float,
        size_rate: float,
        lost_below: float,
    ) -> None:
        self.engine = engine
        self.window_influence, self.shape_penalty = window_influence, shape_penalty
        self.size_rate, self.lost_below = size_rate, lost_below

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.target = target = Target(frame, box, self.engine.geometry)
        size = (target.size * target.zoom).astype(np.float32)
        self.template = self.engine.run("remember", target.exemplar(frame)[None], size[None])
        search = target.search(frame, target.zoom)[None]
        return float(self.engine.run("match", search, *self.template)[0].max())

    def relocate(self, box: Box) -> None:
        self.target.move(box.centre, box.size)

    def step(self, frame: np.ndarray) -> Estimate:
        target, zoom = self.target, self.target.zoom
        logits, boxes = self.engine.run("match", target.search(frame, zoom)[None], *self.template)
        logits, boxes = logits.ravel(), boxes.reshape(4, -1)
        half = self.engine.geometry.search_size / 2
        shifts, sizes = boxes[:2] - half, boxes[2:]

        scores = (1 + np.tanh(logits / 2)) / 2
        reshaping = np.abs(np.log(sizes / (target.size * zoom)[:, None])).sum(0)
        merit = scores * np.exp(-self.shape_penalty * reshaping)
        nearness = (np.cos(np.minimum(np.abs(shifts) / half, 1) * (np.pi / 2)) ** 2).prod(0)
        best = np.argmax(merit * (1 - self.window_influence + self.window_influence * nearness))

        # Cells that propose nearly the same box vote on it.
        agree = (
            np.abs(boxes - boxes[:, best, None]) < np.tile(sizes[:, best], 2)[:, None] / 4
        ).all(0)
        votes = agree * merit**2 + 1e-20 * agree
        box = boxes @ votes / votes.sum()
        score = float(scores[best])
        size = target.size + self.size_rate * float(merit[best]) * (box[2:] / zoom - target.size)
        target.move(target.centre + (box[:2] - half) / zoom, size)
        return Estimate(target.box, score, float(logits[best]), lost=score < self.lost_below)
