"""One-pass scores: OTB's success and precision, LaSOT's normalised precision, GOT-10k's AO."""

from dataclasses import replace

import numpy as np

from followspot.datasets.sequence import Sequence
from followspot.evaluation.overlaps import frame_overlaps
from followspot.evaluation.run import Run
from followspot.evaluation.tallies import Scores, Tally, add, speed_scores, speed_tally

OVERLAP_THRESHOLDS = np.arange(21) / 20
PIXEL_THRESHOLDS = np.arange(51.0)
NORMALISED_THRESHOLDS = np.arange(51) / 100
REPORTED = 20  # precision is read at 20 px, and normalised precision at 0.2
SIZES = {
    "success": 21,
    "precision": 51,
    "norm_precision": 51,
    "sequences": 1,
    "got10k": 4,
    "speed": 4,
}


def tally(runs: list[Run], sequence: Sequence) -> Tally:
    """Repetitions share the sequence's weight."""
    total = add(_tally_run(run, sequence) for run in runs)
    return {key: value / len(runs) for key, value in total.items()} | {"speed": speed_tally(runs)}


def _tally_run(run: Run, sequence: Sequence) -> Tally:
    truth, valid = sequence.boxes, sequence.visible
    first, boxes = valid.argmax(), run.boxes.copy()
    matlab_rules = sequence.kind in ("otb", "uav123")
    if matlab_rules:
        has_box = np.isfinite(boxes).all(1) & (boxes[:, 2:] > 0).all(1)
        boxes[first] = truth[first]
        own_rows = np.where(has_box, np.arange(len(boxes)), first)
        boxes = boxes[np.maximum.accumulate(own_rows)]
    overlaps = frame_overlaps(replace(run, boxes=boxes), sequence)
    differences = boxes - truth
    offsets = differences[:, :2] + differences[:, 2:] / 2
    overlaps[first], offsets[first] = 1, 0
    with np.errstate(divide="ignore", invalid="ignore"):
        errors = np.hypot(*offsets.T), np.hypot(*(offsets / truth[:, 2:]).T)
    overlaps[~valid] = 0
    for error in errors:
        error[~valid] = 0 if matlab_rules else np.inf
    counted = slice(None) if matlab_rules or sequence.kind == "lasot" else valid
    later = overlaps[first + 1 :][valid[first + 1 :]]
    return {
        "success": (overlaps[counted, None] > OVERLAP_THRESHOLDS).mean(0),
        "precision": (errors[0][counted, None] <= PIXEL_THRESHOLDS).mean(0),
        "norm_precision": (errors[1][counted, None] <= NORMALISED_THRESHOLDS).mean(0),
        "sequences": np.ones(1),
        "got10k": np.array([len(later), later.sum(), (later > 0.5).sum(), (later > 0.75).sum()]),
    }


def curve(total: Tally, name: str) -> np.ndarray:
    return total[name] / total["sequences"]


def scores(total: Tally) -> Scores:
    frames, *sums = total["got10k"].tolist()
    pooled = zip(("ao", "sr50", "sr75"), sums, strict=True)
    return {
        "success_auc": float(curve(total, "success").mean()),
        "precision": float(curve(total, "precision")[REPORTED]),
        "norm_precision": float(curve(total, "norm_precision")[REPORTED]),
        **{name: value / frames for name, value in pooled if frames},
        **speed_scores(total),
    }
