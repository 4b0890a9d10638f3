"""Making `score` the chance that the box is on the given object, and checking that it is."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from followspot.datasets.sequence import Sequence
from followspot.errors import InputError
from followspot.evaluation.hiding import Outcome, follow
from followspot.hybrid.calibration import Calibration
from followspot.hybrid.tracker import IdentityTracker
from followspot.tracking.target import sigmoids
from followspot.tracking.tracker import Tracker

ON_OBJECT = 0.2  # the IoU above which a box is on the object, if that is in view
LONGEST = 150  # frames of a sequence
PRIOR_FRAMES = 20  # how many frames the uncalibrated values count for
LEAST_GAIN = 0.05
EDGES = (0, 0.1, 0.5, 0.9, 0.99, 1)


class Sample(NamedTuple):
    margin: float
    unbroken: bool
    right: bool


def is_right(outcome: Outcome) -> bool:
    return outcome.overlap > ON_OBJECT and not outcome.hidden


def passes(sequence: Sequence) -> Iterator[tuple[Sequence, range]]:
    """A sequence as it is, and with its target hidden in the middle third."""
    part = sequence.head(int(sequence.visible.argmax()) + LONGEST)
    yield part, range(0)
    yield part, range(len(part) // 3, 2 * len(part) // 3)


def gather(tracker: Tracker, sequences: list[Sequence]) -> list[Sample]:
    """Leaves the tracker uncalibrated."""
    inner: object = tracker
    while inner is not None and not isinstance(inner, IdentityTracker):
        inner = getattr(inner, "tracker", None)
    if inner is None:
        raise InputError("only hybrid, precise and the presets that extend them can be calibrated")
    inner.calibration = Calibration()
    return [
        Sample(outcome.estimate.raw_score, inner.trust.is_unbroken, is_right(outcome))
        for sequence in tqdm(sequences, "calibrating", disable=None)
        for part, hidden in passes(sequence)
        for outcome in follow(tracker, part, hidden)
    ]


def fit_calibration(samples: list[Sample]) -> Calibration:
    """Logistic regression by Newton's method, pulled a little towards no calibration."""
    margins, unbroken, right = np.array(samples, float).T
    held = np.maximum(margins, 0)
    inputs = np.column_stack([held * unbroken, held * (1 - unbroken), margins - held])
    values = np.zeros(3)
    for _ in range(25):
        chances = sigmoids(inputs @ values)
        slope = inputs.T @ (chances - right) + PRIOR_FRAMES * (values - 1)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + PRIOR_FRAMES * np.eye(3)
        values -= np.linalg.solve(curvature, slope)
    return Calibration(*np.maximum(values, LEAST_GAIN).round(3).tolist())


def reliability_table(scores: list[float], right: list[bool]) -> str:
    lines = ["| `score` | frames | mean `score` | on the object |", "|---|---|---|---|"]
    values, outcomes = np.array(scores), np.array(right)
    bins = np.digitize(values, EDGES[1:-1])
    for index, (low, high) in enumerate(pairwise(EDGES)):
        if (chosen := bins == index).any():
            means = f"{values[chosen].mean():.3f} | {outcomes[chosen].mean():.3f}"
            lines.append(f"| {low} to {high} | {chosen.sum():,} | {means} |")
    return "\n".join(lines)
