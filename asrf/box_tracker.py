"""Tracking with a box head: one search crop gives position, size and aspect."""

import numpy as np

from followspot.boxes import Box
from followspot.engine import Engine
from followspot.tracking.crops import crop
from followspot.tracking.frames import Image
from followspot.tracking.options import Count, NonNegative, Share
from followspot.tracking.survey import Survey, Surveyor
from followspot.tracking.target import BLANK_LOGIT, Target, sigmoids
from followspot.tracking.tracker import Estimate

WINDOW_SHARPNESS = 3.0
MOST_BIAS = 1.15  # by which the first box can correct the sizes that the network gives


class BoxHeadTracker(Surveyor):
    """
    Args:
        window_influence: How strongly a candidate near the last position is preferred.
        shape_penalty: How strongly a candidate of the last size and aspect is preferred.
        size_rate: The share of a size change that is taken in one frame, at a score of 1.
        lost_below: The score under which the target counts as lost.
        refresh_interval: Looks between renewals of the recent exemplar.
        recall_weight: The share of the recent exemplar's correction that a score takes.
            None is for a network that takes no recent exemplar.
    """

    only_crops = True
    # `start` sets these.
    template: list[np.ndarray]  # what the network makes of the first exemplar
    recent: list[np.ndarray]  # and of a later one
    size_bias: np.ndarray  # (2, 1): how much larger than the user the network draws this box
    age: int  # boxes accepted since that one

    def __init__(
        self,
        engine: Engine,
        window_influence: Share,
        shape_penalty: NonNegative,
        size_rate: Share,
        lost_below: Share,
        refresh_interval: Count = 5,
        recall_weight: NonNegative | None = 0,
    ) -> None:
        self.engine, self.calibration = engine, engine.calibration
        self.refresh_interval, self.recall_weight = refresh_interval, recall_weight
        self.window_influence, self.shape_penalty = window_influence, shape_penalty
        self.size_rate, self.lost_below = size_rate, lost_below

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.target = target = Target(frame, box, self.engine.geometry)
        self.template = self._describe("remember", frame)
        self.recent = [] if self.recall_weight is None else self._describe("refresh", frame)
        self.age = 0
        self.size_bias = np.ones((2, 1))
        self.first_survey = survey = self.survey(frame, target.centre, target.zoom)
        seen = self._vote(survey, int(self.merits(survey).argmax()))[2:]
        ratio = np.clip(seen / box.size, 1 / MOST_BIAS, MOST_BIAS)
        self.size_bias = ratio[:, None] ** 0.5  # one frame is weak evidence
        return float(self.first_survey.logits.max())

    def _describe(self, graph: str, frame: Image) -> list[np.ndarray]:
        size = (self.target.size * self.target.zoom).astype(np.float32)
        return self.engine.run(graph, self.target.exemplar(frame)[None], size[None])

    def refresh(self, frame: Image) -> None:
        if self.recall_weight and self.age >= self.refresh_interval:
            self.recent, self.age = self._describe("refresh", frame), 0

    def step(self, frame: Image) -> Estimate:
        survey = self.survey(frame, self.target.centre, self.target.zoom)
        cell = int(self.merits(survey).argmax())
        self.accept(survey, cell)
        score = float(survey.scores[cell])
        if score > 2 * self.lost_below:
            self.refresh(frame)
        return Estimate(self.target.box, score, float(survey.logits[cell]), score < self.lost_below)

    def relocate(self, box: Box) -> None:
        self.target.move(box.centre, box.size)

    def survey(self, frame: Image, centre: np.ndarray, zoom: float, narrow: bool = False) -> Survey:
        geometry = self.engine.geometry
        side = geometry.narrow_size if narrow else geometry.search_size
        graph = "match_narrow" if narrow else "match"
        search = crop(frame, centre, zoom, side, self.target.fill)
        logits, boxes, features, *recalled = self.engine.run(
            graph, search[None], *self.template, *self.recent
        )
        corner, logits = centre - side / 2 / zoom, logits.ravel()
        if self.recall_weight:
            logits = logits + self.recall_weight * recalled[0].ravel()
        if self.target.is_blank(search, corner, zoom):
            logits = np.full_like(logits, BLANK_LOGIT)
        boxes = boxes.reshape(4, -1) / np.float64(zoom)
        boxes[:2] += corner[:, None]
        boxes[2:] /= self.size_bias
        scores = sigmoids(logits)
        first_cell = geometry.cell_offset / geometry.stride
        return Survey(search, features[0], logits, scores, boxes, corner, side / zoom, first_cell)

    def merits(self, survey: Survey) -> np.ndarray:
        target = self.target
        growth = survey.boxes[2:] / target.size[:, None]
        reshaping = np.abs(np.log(growth))
        shifts = (survey.boxes[:2] - target.centre[:, None]) * (
            target.zoom / self.engine.geometry.context_size
        )
        shifts *= shifts
        nearness = np.exp(-WINDOW_SHARPNESS * (shifts[0] + shifts[1]))
        window = 1 - self.window_influence + self.window_influence * nearness
        return survey.scores * window * np.exp(-self.shape_penalty * (reshaping[0] + reshaping[1]))

    def accept(self, survey: Survey, cell: int) -> None:
        box, target = self._vote(survey, cell), self.target
        self.age += 1
        rate = self.size_rate * survey.scores[cell]
        target.move(box[:2], target.size + rate * (box[2:] - target.size))

    def _vote(self, survey: Survey, cell: int) -> np.ndarray:
        """Cells that propose nearly the same box vote on it."""
        boxes = survey.boxes
        chosen = boxes[:, cell, None]
        gaps, tolerance = boxes - chosen, chosen[[2, 3, 2, 3]] / 4
        agree = (np.abs(gaps) < tolerance).all(0)
        votes = survey.scores[agree] ** 2 + 1e-20
        return boxes[:, agree] @ votes / votes.sum()
