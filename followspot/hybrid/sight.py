"""What the network is shown of one frame, and the candidates that it finds there."""

import numpy as np

from followspot.hybrid.appearance import Appearance
from followspot.hybrid.candidates import Candidate, find_candidates
from followspot.tracking.frames import Image
from followspot.tracking.survey import Survey, Surveyor

CLEARLY_BETTER = 2.0  # the evidence by which a second view of an object replaces the first


class Sight:
    """The first view is around the target's last box. Places are in the scene."""

    def __init__(
        self, frame: Image, tracker: Surveyor, appearance: Appearance, offset: complex
    ) -> None:
        self.frame, self.tracker, self.appearance = frame, tracker, appearance
        self.offset = offset  # the camera's
        self.surveys: list[Survey] = []
        self.candidates: list[Candidate] = []

    def begin(self, survey: Survey) -> None:
        self.surveys = [survey]
        self.candidates = self._find(survey, self.tracker.merits(survey), at_least=1)

    def look_nearby(self, narrow: bool) -> None:
        target = self.tracker.target
        self.begin(self.tracker.survey(self.frame, target.centre, target.zoom, narrow))

    def look_at(self, place: complex, zoom: float = 1, narrow: bool = False) -> None:
        """`zoom` is relative to the target's."""
        survey = self._survey(place, zoom * self.tracker.target.zoom, narrow)
        self.surveys.append(survey)
        for new in self._find(survey, survey.scores, at_least=0):
            new.merit = 0
            old = next((known for known in self.candidates if known.touches(new)), None)
            if old is None:
                self.candidates.append(new)
            elif new.evidence > old.evidence + CLEARLY_BETTER and not self.is_near(new.place):
                self.candidates[self.candidates.index(old)] = new

    def look_again(self, candidate: Candidate) -> None:
        """Replaces a candidate by what a view that is centred on it and scaled for it shows."""
        zoom = self.tracker.target.geometry.zoom(candidate.box[2:])
        survey = self._survey(candidate.place, zoom, narrow=True)
        found = self._find(survey, survey.scores, at_least=1)
        new = min(found, key=lambda each: abs(each.place - candidate.place))
        new.merit = 0
        kept = (each for each in self.candidates if each is not candidate)
        self.candidates = [*(each for each in kept if not each.touches(new)), new]

    def is_near(self, place: complex) -> bool:
        return self.surveys[0].shows(place + self.offset)

    def shows(self, place: complex) -> bool:
        return any(survey.shows(place + self.offset) for survey in self.surveys)

    def _survey(self, place: complex, zoom: float, narrow: bool) -> Survey:
        centre = place + self.offset
        return self.tracker.survey(self.frame, np.array([centre.real, centre.imag]), zoom, narrow)

    def _find(self, survey: Survey, merits: np.ndarray, at_least: int) -> list[Candidate]:
        candidates = find_candidates(survey, merits, self.offset, at_least)
        for candidate in candidates:
            self.appearance.judge(candidate)
        return candidates
