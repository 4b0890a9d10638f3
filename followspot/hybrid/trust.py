"""How far the box can be trusted, and what a candidate must show to be taken for the target."""

import math
from copy import copy
from enum import Enum, auto

from followspot.hybrid.candidates import Candidate
from followspot.motion.path import Path

# Evidence and margins, which are logits.
PLAUSIBLE = -2.0  # the least evidence on which the box goes on with a candidate
DIP, RECOVERY = 2.5, 2.0  # under the target's usual evidence: to begin doubting, and to stop
UNBROKEN = 1.0  # earned by being where the target just was, and again if flow led there
WORTH_A_BOX = -5.0  # the least margin of a find that the box moves to, though as lost

# What a find earns by its look.
EVIDENCE_SHARE, LEEWAY = 0.4, 0.5
USUAL_LIKENESS, LIKENESS_GAIN = 0.4, 10.0
USUAL_RESEMBLANCE, RESEMBLANCE_GAIN = 0.75, 6.0

# What it pays, as far as it is not where the target was expected.
FREE_SURPRISE, FULL_SURPRISE, MOST_SURPRISE = 3.0, 3.0, 8.0
SURPRISE_COST, RIVAL_COST, SHORTFALL_COST = 0.2, 1.0, 0.6

ENOUGH_LESSONS = 4
BRIEF = 3  # frames of a loss that does not break the path
LONG_LOSS = 10  # frames after which a search makes do with fewer views
PROBATION = 10  # frames for which a find must hold
AGEING = 40  # frames of a loss after which the target may well look different
USUAL_RATE, FADING = 0.2, 0.04  # how fast the usual evidence moves: a lesson, and a doubted frame


def identity(candidate: Candidate, lessons: int) -> float:
    """A logit that this object, and not one like it, is the target.

    The network scores the whole kind well, so what was learnt in this video counts for most.
    But the target's old surroundings look like what was learnt, so the network must agree.
    After few `lessons`, the online head doubts everything, and the network's word stands.
    """
    learnt = (
        EVIDENCE_SHARE * candidate.evidence
        + LIKENESS_GAIN * (candidate.likeness - USUAL_LIKENESS)
        + RESEMBLANCE_GAIN * (candidate.resemblance - USUAL_RESEMBLANCE)
    )
    most = candidate.evidence + LEEWAY
    return most - max(most - learnt, 0) * min(lessons / ENOUGH_LESSONS, 1)


class State(Enum):
    FOLLOWING = auto()  # the box is on the target, so what else is in view is not
    DOUBTING = auto()  # it went on without a break, but the object looks much less like the target
    SEARCHING = auto()  # the target is lost
    CONFIRMING = auto()  # something was found after a loss or a jump, and can still be given up


class Trust:
    """`anchor` is the target's path as far as it ran without a break, which a find must explain."""

    def __init__(self, path: Path, evidence: float, doubt: float) -> None:
        self.state, self.since = State.FOLLOWING, 0
        self.anchor, self.usual, self.doubt = copy(path), evidence, doubt
        self.broken_at = self.lessons = 0
        self.least_surprise = math.inf  # of the object that the box has been on since the break

    @property
    def is_unbroken(self) -> bool:
        return self.state in (State.FOLLOWING, State.DOUBTING)

    def is_long_lost(self, time: int) -> bool:
        return self.state is State.SEARCHING and time - self.broken_at > LONG_LOSS

    def margin(
        self, candidate: Candidate, stays: bool, carried: bool, rivals: int, time: int
    ) -> float:
        """A logit that the candidate is the target. It `stays` if it is where the box was."""
        if stays and self.is_unbroken:
            return candidate.evidence + UNBROKEN * (1 + carried)
        surprise = max(self._surprise(candidate, stays, time) - FREE_SURPRISE, 0)
        shortfall = max(self.usual - candidate.evidence, 0)
        shortfall *= math.exp((self.anchor.time - time) / AGEING)
        suspicion = RIVAL_COST * min(rivals, 2) + SHORTFALL_COST * shortfall
        cost = SURPRISE_COST * min(surprise, MOST_SURPRISE) + self.doubt
        cost += suspicion * min(surprise / FULL_SURPRISE, 1)
        held = stays and self.state is State.CONFIRMING
        return identity(candidate, self.lessons) - cost + 2 * UNBROKEN * held

    def advance(self, chosen: Candidate | None, margin: float, stays: bool, time: int) -> bool:
        """Goes to the next state, and says whether the box should move to `chosen`."""
        if chosen is None:
            self.enter(State.SEARCHING, time)
            return False
        plausible = chosen.evidence > PLAUSIBLE
        if self._goes_on(chosen, stays, time) and (plausible or margin >= 0):
            allowed = DIP if self.state is State.FOLLOWING else RECOVERY
            self.enter(State.FOLLOWING if self._is_usual(chosen, allowed) else State.DOUBTING, time)
        elif margin < 0:
            self.enter(State.SEARCHING, time)
            return plausible and margin > WORTH_A_BOX
        elif self.state is not State.CONFIRMING or not stays:
            self.enter(State.CONFIRMING, time)
            self.since = time
        elif time - self.since >= PROBATION:
            self.enter(
                State.FOLLOWING if self._is_usual(chosen, RECOVERY) else State.DOUBTING, time
            )
        return True

    def note(self, chosen: Candidate, stays: bool, path: Path) -> None:
        """The box has moved to `chosen`, at the end of `path`."""
        if self.state is State.FOLLOWING:
            self.usual += USUAL_RATE * (chosen.evidence - self.usual)
            self.lessons += 1
        elif self.state is State.DOUBTING:
            self.usual += (
                FADING * min(path.time - self.anchor.time, 2) * (chosen.evidence - self.usual)
            )
        if self.is_unbroken:
            self.anchor, self.least_surprise = copy(path), math.inf
        else:
            self.least_surprise = self._surprise(chosen, stays, path.time)

    def give_up(self) -> Path:
        """Forgets the object that the box was on, and gives the target's own path."""
        self.least_surprise = math.inf
        return copy(self.anchor)

    def enter(self, state: State, time: int) -> None:
        if self.is_unbroken:
            self.broken_at = time
        self.state = state

    def _surprise(self, candidate: Candidate, stays: bool, time: int) -> float:
        """An object that was within reach once does not get less likely by moving on."""
        surprise = self.anchor.surprise(candidate.place, time)
        return min(surprise, self.least_surprise) if stays else surprise

    def _goes_on(self, chosen: Candidate, stays: bool, time: int) -> bool:
        """A target that is back where expected within a few frames never broke its path."""
        if self.is_unbroken:
            return stays
        return time - self.broken_at <= BRIEF and self.anchor.expects(chosen.place, time)

    def _is_usual(self, chosen: Candidate, allowed: float) -> bool:
        return chosen.evidence > self.usual - allowed
