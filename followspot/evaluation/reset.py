"""VOT's accuracy, robustness and expected average overlap (EAO)."""

import numpy as np

from followspot.datasets.sequence import Sequence
from followspot.evaluation.overlaps import frame_overlaps
from followspot.evaluation.run import FAILURE, START, TRACKED, Run
from followspot.evaluation.tallies import Scores, Tally, add, speed_scores, speed_tally

BURN_IN = 10
EAO_INTERVALS = {2015: (108, 371), 2016: (108, 371), 2017: (100, 356), 2018: (100, 356)}
LONGEST = 1000  # the EAO curve's length
SIZES = {
    "weighted": 3,
    "failures": 2,
    "overlap": LONGEST,
    "pieces": LONGEST,
    "reach": LONGEST,
    "speed": 4,
}


def tally(runs: list[Run], sequence: Sequence) -> Tally:
    """Repetitions share the sequence's weight. Identical ones are measured once."""
    measured: dict[bytes, Tally] = {}
    keys = [run.boxes.tobytes() + run.status.tobytes() for run in runs]
    for key, run in zip(keys, runs, strict=True):
        if key not in measured:
            measured[key] = _tally_run(run, sequence)
    total = add(measured[key] for key in keys)
    return {key: value / len(runs) for key, value in total.items()} | {"speed": speed_tally(runs)}


def _tally_run(run: Run, sequence: Sequence) -> Tally:
    overlaps, visible = frame_overlaps(run, sequence), sequence.visible
    starts, failures = np.flatnonzero(run.status == START), np.flatnonzero(run.status == FAILURE)
    settled = (run.status == TRACKED) & visible
    curves = {name: np.zeros(LONGEST) for name in ("overlap", "pieces", "reach")}
    for start in starts:
        settled[start : start + BURN_IN] = False
        end = min(failures[failures > start], default=len(overlaps))
        piece = overlaps[start + 1 : end][visible[start + 1 : end]][: LONGEST - 1]
        reach = len(piece) + 1
        if end < len(overlaps):  # a failed piece goes on with zeros
            piece = np.pad(piece, (0, LONGEST - reach))
        curves["overlap"][1 : len(piece) + 1] += piece.cumsum() / np.arange(1, len(piece) + 1)
        curves["pieces"][1 : len(piece) + 1] += 1
        curves["reach"][:reach] += 1
    accuracy = overlaps[settled].mean() if settled.any() else 0
    return {
        "weighted": np.array([1, accuracy, len(failures)]) * float(len(sequence)),
        "failures": np.array([1.0, len(failures)]),
        **curves,
    }


def eao_curve(total: Tally) -> np.ndarray:
    """Entry n is the mean overlap expected over n frames, up to the longest piece."""
    length = np.count_nonzero(total["reach"])
    return np.r_[1, total["overlap"][1:length] / total["pieces"][1:length]]


def scores(total: Tally, year: int | None) -> Scores:
    """`robustness` is failures a sequence, weighted by length; `failures` is their plain mean."""
    result = {}
    if year in EAO_INTERVALS:
        low, high = EAO_INTERVALS[year]
        if len(interval := eao_curve(total)[low : high + 1]):
            result["eao"] = float(interval.mean())
    frames, accuracy, robustness = total["weighted"].tolist()
    sequences, failures = total["failures"].tolist()
    result |= {"accuracy": accuracy / frames, "robustness": robustness / frames}
    return result | {"failures": failures / sequences} | speed_scores(total)
