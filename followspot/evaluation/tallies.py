"""Tallies: what a sequence adds to a score. They sum over sequences, subsets and devices."""

from collections.abc import Iterable

import numpy as np

from followspot.evaluation.run import Run

Tally = dict[str, np.ndarray]
Scores = dict[str, float]


def add(tallies: Iterable[Tally]) -> Tally:
    parts = list(tallies)
    return {key: np.sum([part[key] for part in parts], axis=0) for key in parts[0]}


def speed_tally(runs: list[Run]) -> np.ndarray:
    """Timed frames, their seconds, keyframes, and the frames that those are counted among."""
    totals = np.zeros(4)
    for run in runs:
        if run.seconds is not None:
            called = np.count_nonzero(run.seconds > 0)
            totals[:2] += float(called), float(np.nansum(run.seconds))
            if run.keyframes is not None:
                totals[2:] += np.array([run.keyframes, called])
    return totals


def speed_scores(tally: Tally) -> Scores:
    """Speed is frames over total time: a mean of rates would flatter keyframe trackers."""
    frames, seconds, keyframes, counted = tally["speed"].tolist()
    scores = {"fps": frames / seconds} if seconds else {}
    return scores | ({"keyframe_ratio": keyframes / counted} if counted else {})
