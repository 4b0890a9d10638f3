"""A tracker that knows which object is its target, and which are not."""

import math

import numpy as np

from followspot.boxes import Box
from followspot.hybrid.appearance import Appearance, EvidenceWeights
from followspot.hybrid.bystanders import Bystanders
from followspot.hybrid.calibration import Calibration
from followspot.hybrid.candidates import Candidate
from followspot.hybrid.choices import Choice, Expectation, best_of, open_choices
from followspot.hybrid.search import Search
from followspot.hybrid.sight import Sight
from followspot.hybrid.trust import BRIEF, PLAUSIBLE, USUAL_LIKENESS, WORTH_A_BOX, State, Trust
from followspot.motion.camera import Camera
from followspot.motion.path import Path
from followspot.tracking.frames import Image
from followspot.tracking.options import Count, NonNegative, Whole
from followspot.tracking.survey import Surveyor
from followspot.tracking.target import sigmoid
from followspot.tracking.tracker import Estimate, Tracker

WORTH_REPEATING, WORTH_LEARNING = 1.0, 1.5  # margins
OUT_OF_REACH = 2.5  # spreads from where the target is expected
WARY_PATROL = 4  # frames between far views while the target is in doubt


class IdentityTracker(Tracker):
    """Chooses among a Siamese tracker's peaks by what it has learnt of this video's objects.

    Args:
        network_weight: A candidate's evidence is this times the network's logit,
        online_weight: plus this times the online head's output,
        evidence_bias: plus this.
        doubt: The evidence that any find pays after a loss or a jump.
        narrow: Try a narrow view first, unless the target has just been lost.
        rerank: The online head helps to choose between the network's peaks.
        search: Look beyond the first view, for a lost target and for look-alikes.
        first_views: Views of the first frame, in which look-alikes are noted.
        patrol_interval: Frames between later ones.
    """

    only_crops = True
    # `start` sets these.
    time: int  # the frame's number
    camera: Camera
    path: Path  # of the object that the box is on
    appearance: Appearance
    bystanders: Bystanders
    far: Search
    trust: Trust
    carried: bool  # flow has brought the box into this frame
    margin: float  # of the last keyframe
    others: list[Box]

    def __init__(
        self,
        tracker: Surveyor,
        network_weight: float = 2.0,
        online_weight: float = 5.0,
        evidence_bias: float = -1.5,
        doubt: NonNegative = 2.5,
        narrow: bool = True,
        rerank: bool = True,
        search: bool = True,
        first_views: Whole = 6,
        patrol_interval: Count = 20,
    ) -> None:
        self.tracker, self.doubt = tracker, doubt
        self.weights = EvidenceWeights(network_weight, online_weight, evidence_bias)
        self.calibration = Calibration.stored(tracker.calibration)
        self.narrow, self.rerank, self.search = narrow, rerank, search
        self.first_views, self.patrol_interval = first_views, patrol_interval

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.tracker.init(frame, box)
        target, survey = self.tracker.target, self.tracker.first_survey
        self.time, self.carried, self.others = 0, False, []
        self.camera, self.path = Camera(frame, box), Path(*_place_and_side(box), time=0)
        self.appearance = Appearance(survey, target, self.weights)
        self.bystanders, self.far = Bystanders(), Search(frame, target)
        sight = self._sight(frame)
        sight.begin(survey)
        own = min(sight.candidates, key=lambda each: abs(each.place - self.path.place))
        for _ in range(self.first_views * self.search):
            self.far.patrol(sight, self.path, self.time, [])
        others = [each for each in sight.candidates if not each.touches(own)]
        self.appearance.learn_others(others)
        for candidate in sight.candidates:
            self.appearance.judge(candidate)
        for other in others:
            self.bystanders.add(other, self.time, certain=True)
        self.trust = Trust(self.path, own.evidence, self.doubt)
        self.margin = self.trust.margin(own, True, False, 0, self.time)
        return self._logit()

    def step(self, frame: Image) -> Estimate:
        self._next_frame()
        self.camera.watch(frame, self.tracker.target.box)
        if not self.carried:
            self._move_to(self.path.predict(self.time))
        sight = self._sight(frame)
        choice = self._look_nearby(sight)
        if self.search:
            choice = self._look_farther(sight, choice)
        taken = self._take(choice)
        self._learn(sight, taken, choice.margin)
        self.carried, self.margin = False, choice.margin
        logit = self._logit()
        return Estimate(self.tracker.target.box, sigmoid(logit), logit, lost=logit < 0)

    def _look_nearby(self, sight: Sight) -> Choice:
        """A narrow view is enough if it shows the target, or if that is long gone."""
        long_lost = self.trust.is_long_lost(self.time)
        if self.narrow and (long_lost or self.trust.state is not State.SEARCHING):
            sight.look_nearby(narrow=True)
            if (choice := self._choose(sight)).margin >= 0 or long_lost:
                return choice
        sight.look_nearby(narrow=False)
        return self._choose(sight)

    def _look_farther(self, sight: Sight, choice: Choice) -> Choice:
        """Searches for a missing target. With the target in view, it patrols now and then."""
        trust, far = self.trust, self.far
        if choice.margin >= 0:
            interval = self.patrol_interval if trust.state is State.FOLLOWING else WARY_PATROL
            if self.time - far.last_patrol < interval:
                return choice
            far.patrol(sight, trust.anchor, self.time, self.bystanders.places(self.time))
            if trust.state is State.FOLLOWING:
                return choice
        else:
            if trust.is_unbroken and not choice.holds(trust):
                far.restart(self.time)
                far.look_around(sight, self._expected())
            elif not (trust.is_long_lost(self.time) and far.has_hunches and self.time % 2):
                far.scan_on(sight, trust.anchor, self.time)
            far.try_hunch(sight, trust.anchor, self.time, self.bystanders.places(self.time))
        candidate, margin, _ = choice = self._choose(sight)
        if candidate and margin > WORTH_A_BOX and candidate.survey is not sight.surveys[0]:
            sight.look_again(candidate)
            return self._choose(sight)
        return choice

    def _choose(self, sight: Sight) -> Choice:
        expected = Expectation(self.path, self._expected(), self.carried, self.time)
        own = [each for each in sight.candidates if not self.appearance.is_foreign(each)]
        choices = open_choices(own, expected, self.bystanders, self.trust)
        return best_of(choices, self.trust, self.rerank)

    def _take(self, choice: Choice) -> Candidate | None:
        """Moves the box to the choice if that is good enough, and gives the candidate taken."""
        candidate, margin, stays = choice
        continues = stays or self.time - self.path.time <= BRIEF or self.trust.is_unbroken
        if not self.trust.advance(candidate, margin, stays, self.time) or not candidate:
            if self.time - self.path.time > BRIEF:
                self.path = self.trust.give_up()
            return None
        self.tracker.accept(candidate.survey, candidate.cell)
        centre, side = _place_and_side(self.tracker.target.box)
        if continues:
            self.path.extend(centre - self.camera.offset, side, self.time)
        else:
            self.path = Path(centre - self.camera.offset, side, self.time)
        self.trust.note(candidate, stays, self.path)
        return candidate

    def _learn(self, sight: Sight, taken: Candidate | None, margin: float) -> None:
        """Bystanders are always followed. Looks are learnt only when the target is certain."""
        sure = self.trust.state is State.FOLLOWING and margin > WORTH_LEARNING
        sure = sure and not self.bystanders.overlap(self.path, self.time)
        others = [each for each in sight.candidates if not (taken and each.touches(taken))]
        strangers = self.bystanders.follow(others, self.time, sure)
        self.bystanders.forget_missing(sight.shows, self.time)
        for stranger in strangers:
            if sure or self._is_suspect(stranger):
                self.bystanders.add(stranger, self.time, certain=sure)
        if sure and taken:
            self.appearance.learn(taken, self.tracker.target, others)
            self.tracker.refresh(sight.frame)
            self.far.remember(sight.frame)
        elif taken and self._is_turning(taken) and not others:
            self.tracker.refresh(sight.frame)

    def _is_turning(self, taken: Candidate) -> bool:
        """The network doubts it, but flow and the online head both say that it is the same."""
        return (
            self.trust.state is State.DOUBTING and self.carried and taken.likeness > USUAL_LIKENESS
        )

    def _is_suspect(self, candidate: Candidate) -> bool:
        """A look-alike where the target cannot be yet, which stays suspect as that changes."""
        anchor = self.trust.anchor
        miss = abs(candidate.place - anchor.predict(self.time)) / anchor.spread(self.time)
        return candidate.evidence > PLAUSIBLE and (self.trust.is_unbroken or miss > OUT_OF_REACH)

    def relocate(self, box: Box) -> None:
        self.tracker.relocate(box)
        self.carried = True

    def skip(self) -> None:
        self._next_frame()
        self.carried = False

    def avoid(self, boxes: list[Box]) -> None:
        self.others = boxes

    def beware(self, looks: list[np.ndarray]) -> None:
        self.appearance.foreign_looks = looks

    @property
    def looks(self) -> list[np.ndarray]:
        return self.appearance.looks

    def concede(self) -> None:
        self.trust.enter(State.SEARCHING, self.time)
        self.path = self.trust.give_up()

    @property
    def needs_keyframe(self) -> bool:
        if self.margin <= WORTH_REPEATING:
            return True
        if self.trust.state is State.FOLLOWING:
            return self.bystanders.crowd(self.path, self.time)
        return self.trust.state is State.SEARCHING or self.time > self.path.time

    def _next_frame(self) -> None:
        self.time += 1
        for centre, side in map(_place_and_side, self.others):
            self.bystanders.place(centre - self.camera.offset, side, self.time)
        self.others = []

    def _sight(self, frame: Image) -> Sight:
        return Sight(frame, self.tracker, self.appearance, self.camera.offset)

    def _expected(self) -> complex:
        return complex(*self.tracker.target.centre) - self.camera.offset

    def _move_to(self, place: complex) -> None:
        centre, target = place + self.camera.offset, self.tracker.target
        target.move(np.array([centre.real, centre.imag]), target.size)

    def _logit(self) -> float:
        return self.calibration.logit(self.margin, self.trust.is_unbroken)


def _place_and_side(box: Box) -> tuple[complex, float]:
    return complex(box.x + box.w / 2, box.y + box.h / 2), math.sqrt(box.w * box.h)
