"""What is known of one target in one frame."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from followspot.boxes import Box
from followspot.tracking.tracker import Estimate

SURE = 0.8  # a row that scores less is doubtful
GIVEN, BEST_TRACKED = 1.0, 0.9999  # so that a saved score tells the user's boxes from ours


class Reason(IntEnum):
    """Why a row is doubtful."""

    NONE = 0
    LOW_SCORE = 1
    DISPUTED = 2
    LOST = 3
    DAMAGED = 4
    PENDING = 5

    def __str__(self) -> str:
        return WORDING[self]


WORDING = {
    Reason.NONE: "",
    Reason.LOW_SCORE: "low score",
    Reason.DISPUTED: "the two directions disagree",
    Reason.LOST: "lost",
    Reason.DAMAGED: "damaged frame",
    Reason.PENDING: "not tracked yet",
}


class Row(NamedTuple):
    """As precise as the CSV, so that an output is the same from a run and from its file."""

    box: Box
    score: float
    lost: bool = False
    keyframe: bool = True
    flaw: Reason = Reason.NONE  # what `score` and `lost` cannot tell; it is not saved

    @classmethod
    def given(cls, box: Box) -> "Row":
        return cls(rounded(box), GIVEN)

    @classmethod
    def tracked(cls, estimate: Estimate) -> "Row":
        score = min(round(float(estimate.score), 4), BEST_TRACKED)
        return cls(rounded(estimate.box), score, bool(estimate.lost), bool(estimate.keyframe))

    @classmethod
    def unseen(cls, last_box: Box, flaw: Reason = Reason.NONE) -> "Row":
        return cls(last_box, 0.0, lost=True, keyframe=False, flaw=flaw)

    @property
    def reason(self) -> Reason:
        if self.lost:
            return max(self.flaw, Reason.LOST)
        return max(self.flaw, Reason.LOW_SCORE) if self.score < SURE else Reason.NONE


Rows = dict[int, Row]  # of one frame, by target


class Stamp(NamedTuple):
    """A frame without its picture."""

    number: int
    time: float


def rounded(box: Iterable[float]) -> Box:
    x, y, w, h = (round(float(value), 2) for value in box)
    return Box(x, y, max(w, 0.01), max(h, 0.01))
