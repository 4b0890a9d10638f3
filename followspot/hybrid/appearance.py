"""What the target looks like in this video, and how much a candidate looks like it."""

from dataclasses import dataclass

import numpy as np

from followspot.hybrid.candidates import Candidate, describe
from followspot.hybrid.online_head import OnlineHead
from followspot.tracking.survey import Survey
from followspot.tracking.target import Target

NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y], float)
LESSONS_A_FIT = 4
FOREIGN_LEAD = 0.04  # of a cosine. With much less, the targets of a crowd swap more often.


@dataclass(frozen=True)
class EvidenceWeights:
    network: float  # of the network's logit
    online: float  # of the online head's likeness
    bias: float


class Appearance:
    def __init__(self, survey: Survey, target: Target, weights: EvidenceWeights) -> None:
        others = [_describe_beside(survey, target, offset) for offset in NEIGHBOURS]
        first = _describe_beside(survey, target, np.zeros(2))
        self.head = OnlineHead(first, others)
        self.looks = [first, first]  # the first and the latest
        self.foreign_looks: list[np.ndarray] = []  # those of a group's other targets
        self.weights, self.lessons = weights, 0

    def judge(self, candidate: Candidate) -> None:
        weights, logit = self.weights, float(candidate.survey.logits[candidate.cell])
        candidate.likeness = likeness = self.head(candidate.description)
        candidate.resemblance = self.head.resemblance(candidate.description)
        candidate.evidence = weights.network * logit + weights.online * likeness + weights.bias

    def is_foreign(self, candidate: Candidate) -> bool:
        """Whether it looks clearly more like another target than like this one."""
        if not self.foreign_looks:
            return False
        own, foreign = (
            max(float(look @ candidate.description) for look in looks)
            for looks in (self.looks, self.foreign_looks)
        )
        return foreign > own + FOREIGN_LEAD

    def learn(self, chosen: Candidate, target: Target, others: list[Candidate]) -> None:
        """Every other lesson stores what is near, so that the memory reaches further back."""
        self.lessons += 1
        self.looks = [self.looks[0], chosen.description]
        turn, phase = divmod(self.lessons, LESSONS_A_FIT)
        for other in others:
            if phase % 2 or other.survey is not chosen.survey:
                self.head.add_negative(other.description)
        if phase % 2:
            self.head.add_positive(chosen.description)
        elif phase == 2:
            offset = NEIGHBOURS[turn % len(NEIGHBOURS)]
            self.head.add_negative(_describe_beside(chosen.survey, target, offset))
            self.head.fit()

    def learn_others(self, others: list[Candidate]) -> None:
        for other in others:
            self.head.add_negative(other.description)
        self.head.fit()


def _describe_beside(survey: Survey, target: Target, offset: np.ndarray) -> np.ndarray:
    """The target's box, moved by `offset` times its size."""
    return describe(survey, np.concatenate([target.centre + offset * target.size, target.size]))
