"""Whether a tracker stays on the object that it was given, and says so when it does not.

Each sequence is tracked as it is, and, if it is long enough and always in view, with its target
painted out of frames 50 to 109. `--crowd` tracks all the objects of a MOT truth file as a group.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

import followspot
from followspot.boxes import Box, overlap
from followspot.cli.options import setting
from followspot.datasets.layouts import read_benchmark
from followspot.evaluation.hiding import Outcome, follow
from followspot.evaluation.reliability import is_right, reliability_table
from followspot.footage.opening import open_footage

HIDDEN, LENGTH, LAST_FRAMES = range(50, 110), 150, 10


def is_wrong(outcome: Outcome) -> bool:
    return outcome.overlap < 0.1 and not outcome.estimate.lost


def one_target(tracker: followspot.Tracker, roots: list[Path]) -> None:
    shares: dict[str, list[Any]] = defaultdict(list)
    outcomes: list[Outcome] = []
    for root in roots:
        for sequence in read_benchmark(root).sequences:
            plain = [each for each in follow(tracker, sequence) if np.isfinite(each.overlap)]
            lost_on_it = [each.estimate.lost for each in plain if each.overlap > 0.5] or [False]
            shares[f"{root.name}: wrong and not lost"].append(np.mean(list(map(is_wrong, plain))))
            shares[f"{root.name}: lost, of frames with IoU over 0.5"].append(np.mean(lost_on_it))
            outcomes += plain
            if len(sequence) >= LENGTH and sequence.visible[:LENGTH].all():
                gap = list(follow(tracker, sequence.head(LENGTH), HIDDEN))
                wrong = [is_wrong(each) for each in gap if each.hidden]
                back = [e.overlap > 0.3 and not e.estimate.lost for e in gap[-LAST_FRAMES:]]
                shares["while hidden: wrong and not lost"].append(np.mean(wrong))
                shares["after hiding: back on the target"].append(np.mean(back) > 0.5)
                outcomes += gap[HIDDEN.start - 1 :]
    print("| mean over sequences | | sequences |\n|---|---|---|")
    for label, values in sorted(shares.items()):
        print(f"| {label} | {np.mean(values):.3f} | {len(values)} |")
    scores = [each.estimate.score for each in outcomes]
    print("", reliability_table(scores, list(map(is_right, outcomes))), sep="\n")


def is_in_clear_view(box: Box, others: list[Box], width: int, height: int) -> bool:
    def covered(by: Box) -> float:
        iou = float(overlap(box, by))
        return iou / (1 + iou) * (1 + by.w * by.h / (box.w * box.h))

    return covered(Box(0, 0, width, height)) > 0.95 and all(covered(o) < 0.2 for o in others)


def crowd(group: followspot.Group, video: Path) -> None:
    """Each object starts once it is in clear view. The truth is MOT15's, which counts from 1."""
    rows = np.loadtxt(video.with_suffix(".txt"), delimiter=",")[:, :6] - [1, 0, 1, 1, 0, 0]
    hits = merged = given = wanted = 0
    for frame in open_footage(video):
        truth = {int(row[1]): Box(*row[2:]) for row in rows[rows[:, 0] == frame.number]}
        height, width = frame.picture.shape[:2]
        starts = {
            key: box
            for key, box in truth.items()
            if key not in group.trackers
            and is_in_clear_view(box, [truth[k] for k in truth if k != key], width, height)
        }
        estimates = group.update(frame.picture, starts)
        tracked = {key: box for key, box in truth.items() if key in estimates}
        wanted += len(tracked)
        for key, estimate in estimates.items():
            if not estimate.lost:
                ious = {k: float(overlap(estimate.box, box)) for k, box in tracked.items()}
                given, hits = given + 1, hits + (ious.get(key, 0) >= 0.5)
                merged += ious.get(key, 0) < 0.3 and max(ious.values(), default=0) >= 0.5
    print(
        f"On another target's object: {merged / given:.3f}. F1: {2 * hits / (given + wanted):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", type=Path, nargs="*")
    parser.add_argument("--crowd", type=Path, help="a video, beside its truth as NAME.txt")
    parser.add_argument("--tracker", default="hybrid", help="with options: hybrid,search=false")
    options = parser.parse_args()
    name, *settings = options.tracker.split(",")
    values = dict(map(setting, settings))
    if options.roots:
        one_target(followspot.load(name, **values), options.roots)
    if options.crowd:
        crowd(followspot.load_group(name, **values), options.crowd)


if __name__ == "__main__":
    main()
