"""A tracker that learns online, knows when it is lost, and looks for the target again."""

from typing import NamedTuple

import numpy as np

from followspot.boxes import Box
from followspot.hybrid.appearance import Appearance, describe
from followspot.hybrid.scan import scan
from followspot.tracking.frames import Image
from followspot.tracking.survey import Survey, Surveyor
from followspot.tracking.target import sigmoid
from followspot.tracking.tracker import Estimate, Tracker

PEAKS, WEAKEST_PEAK = 3, 0.1
NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y], float)
# Calibrated logits. The target is lost below 0, but the box follows a plausible candidate.
PLAUSIBLE, WORTH_LEARNING, FOUND_ELSEWHERE = -2.0, 1.0, 2.5
PATIENCE = 2  # lost frames before the search widens


class Candidate(NamedTuple):
    survey: Survey
    cell: int
    description: np.ndarray
    likeness: float  # the online head's opinion, from about 0 to 1
    logit: float  # calibrated


class AdaptiveTracker(Tracker):
    """Adds DFCNet's online learning to a Siamese tracker, on features that it computes anyway.

    Args:
        calibration: a, b and c of the logit a x the network's logit + b x likeness + c.
        doubt: What that logit loses if the target was lost in the frame before.
        narrow: Unless the target is lost, try a narrow look first.
        rerank: The online head helps to choose between the network's peaks.
        search: While lost, look ever farther for the target.
    """

    only_crops = True

    def __init__(
        self,
        tracker: Surveyor,
        calibration: list[float],
        doubt: float = 0,
        narrow: bool = False,
        rerank: bool = True,
        search: bool = True,
    ) -> None:
        self.tracker, self.calibration = tracker, calibration
        self.doubt, self.narrow, self.rerank, self.search = doubt, narrow, rerank, search

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.tracker.init(frame, box)
        self.target, survey = self.tracker.target, self.tracker.first_survey
        others = [self._describe_at(survey, offset) for offset in NEIGHBOURS]
        self.appearance = Appearance(self._describe_at(survey, np.zeros(2)), others)
        self.learnt = self.lost_for = 0
        return self._candidates(survey, self.tracker.merits(survey))[0].logit

    def relocate(self, box: Box) -> None:
        self.tracker.relocate(box)

    def step(self, frame: Image) -> Estimate:
        target, doubt = self.target, self.doubt if self.lost_for else 0
        best, *rivals = self._look_nearby(frame)
        self.lost_for = self.lost_for + 1 if best.logit < doubt else 0
        if self.lost_for == 1:
            self.views = scan(target.centre, best.survey.side, target.frame_size)
        if self.search and self.lost_for > PATIENCE and (found := self._look_farther(frame)):
            best, self.lost_for = found, 0
            target.move(*np.split(best.survey.boxes[:, best.cell], 2))
        elif best.logit > PLAUSIBLE:
            self.tracker.accept(best.survey, best.cell)
            if best.logit - doubt > WORTH_LEARNING:
                self._learn(best, rivals)
                self.tracker.refresh(frame)
        logit = best.logit - doubt
        return Estimate(target.box, sigmoid(logit), logit, lost=logit < 0)

    def _look_nearby(self, frame: Image) -> list[Candidate]:
        """A narrow look is enough if it finds the target."""
        for narrow in (True, False) if self.narrow and not self.lost_for else (False,):
            survey = self.tracker.survey(frame, self.target.centre, self.target.zoom, narrow)
            candidates = self._candidates(survey, self.tracker.merits(survey))
            if candidates[0].logit >= 0:
                break
        return candidates

    def _describe_at(self, survey: Survey, offset: np.ndarray) -> np.ndarray:
        """The target's box, moved by `offset` times its size."""
        centre, size = self.target.centre, self.target.size
        return describe(survey, np.concatenate([centre + offset * size, size]))

    def _candidates(self, survey: Survey, merits: np.ndarray) -> list[Candidate]:
        """The separate peaks of `merits`, the best first."""
        found: list[Candidate] = []
        left, (a, b, c) = merits.copy(), self.calibration
        for _ in range(PEAKS):
            cell = int(left.argmax())
            if found and (left[cell] <= 0 or survey.scores[cell] < WEAKEST_PEAK):
                break
            box = survey.boxes[:, cell]
            left[(np.abs(survey.boxes[:2] - box[:2, None]) < box[2:, None] / 2).all(0)] = 0
            description = describe(survey, box)
            likeness = self.appearance(description)
            logit = a * float(survey.logits[cell]) + b * likeness + c
            found.append(Candidate(survey, cell, description, likeness, logit))
        if self.rerank:
            found.sort(key=lambda peak: -merits[peak.cell] * max(peak.likeness, 0.05))
        return found

    def _look_farther(self, frame: Image) -> Candidate | None:
        """The target in the scan's next views, if a second look that is centred on it agrees."""
        seen = []
        for centre, zoom in next(self.views):
            survey = self.tracker.survey(frame, centre, zoom * self.target.zoom)
            seen += self._candidates(survey, survey.scores)
        best = max(seen, key=lambda candidate: candidate.logit)
        if best.logit < 0:
            return None
        box = best.survey.boxes[:, best.cell]
        survey = self.tracker.survey(frame, box[:2], self.target.geometry.zoom(box[2:]))
        best = self._candidates(survey, survey.scores)[0]
        return best if best.logit > max(FOUND_ELSEWHERE, self.doubt) else None

    def _learn(self, best: Candidate, rivals: list[Candidate]) -> None:
        """Samples are stored on odd turns and the head is fitted on every fourth."""
        self.learnt += 1
        turn, phase = divmod(self.learnt, 4)
        if phase % 2:
            self.appearance.add_positive(best.description)
            for rival in rivals:
                self.appearance.add_negative(rival.description)
        elif phase == 2:
            neighbour = self._describe_at(best.survey, NEIGHBOURS[turn % len(NEIGHBOURS)])
            self.appearance.add_negative(neighbour)
            self.appearance.fit()
