"""How well `lost` tells that the target is gone, and how soon it is found again.

Each sequence is tracked as it is, and twice with 30 frames inserted after frame 40: black ones,
and ones from the next sequence. After those the frames are rolled, so the target is elsewhere.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

import followspot
from followspot.boxes import Box, overlap
from followspot.cli.options import setting
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence

CUT, GAP, PATIENCE = 40, 30, 30


def follow(
    tracker: followspot.Tracker, images: Iterable[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    estimates = list(map(tracker.update, images))
    return tuple(np.array([getattr(e, key) for e in estimates]) for key in ("box", "lost", "score"))  # type: ignore[return-value]


def with_gap(
    tracker: followspot.Tracker,
    sequence: Sequence,
    filler: list[np.ndarray],
    rng: np.random.Generator,
) -> tuple[np.ndarray, bool] | None:
    """`lost` in the gap, and whether the target is found; None if it was lost before the gap."""
    images, truth = list(sequence.images(range(CUT + PATIENCE))), sequence.boxes
    tracker.init(images[0], truth[0])
    if overlap(follow(tracker, images[1:CUT])[0][-1], truth[CUT - 1]) < 0.5:
        return None
    size, box = np.array(images[0].shape[1::-1]), Box(*truth[CUT])
    lost_in_gap = follow(tracker, (cv2.resize(image, size.tolist()) for image in filler))[1]
    shift = (rng.uniform(0, 1, 2) * (size - box.size) - box[:2]).astype(int)
    boxes, lost, _ = follow(tracker, (np.roll(image, shift, (1, 0)) for image in images[CUT:]))
    moved = truth[CUT : CUT + PATIENCE] + np.r_[shift, 0, 0]
    return lost_in_gap, bool(((overlap(boxes, moved) > 0.4) & ~lost).any())


def main(roots: list[Path], spec: str) -> None:
    name, *options = spec.split(",")
    tracker, rng = followspot.load(name, **dict(map(setting, options))), np.random.default_rng(0)
    sequences = [s for root in roots for s in read_benchmark(root).sequences]
    shares: dict[str, list[float]] = defaultdict(list)
    for index, sequence in enumerate(sequences):
        images = sequence.images()
        tracker.init(next(images), sequence.boxes[0])
        boxes, lost, scores = follow(tracker, images)
        overlaps = overlap(boxes, sequence.boxes[1:])
        shares["lost, of frames tracked with IoU over 0.5"] += lost[overlaps > 0.5].tolist()
        shares["lost, of frames in real gaps"] += lost[~sequence.visible[1:]].tolist()
        for low, high in ((0, 0.5), (0.5, 0.9), (0.9, 1)):
            chosen = (scores > low) & (scores <= high)
            shares[f"IoU over 0.3, of frames with a score of {low} to {high}"] += (
                overlaps[chosen] > 0.3
            ).tolist()
        if len(sequence) < CUT + PATIENCE or not sequence.visible[CUT]:
            continue
        other = next(s for s in sequences[index + 1 :] + sequences if s.video != sequence.video)
        cut = list(other.images(range(GAP)))
        for kind, filler in (
            ("black frames", [cut[0] * 0] * GAP),
            ("frames of another scene", cut),
        ):
            if result := with_gap(tracker, sequence, filler, rng):
                shares[f"lost, of {kind}"] += result[0].tolist()
                shares[f"found within {PATIENCE} frames, of returns after {kind}"].append(result[1])
    print("| share | | of |\n|---|---|---|")
    for label, values in sorted(shares.items()):
        if values:
            print(f"| {label} | {np.mean(values):.1%} | {len(values)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", type=Path, nargs="+")
    parser.add_argument("--tracker", dest="spec", default="hybrid")
    main(**vars(parser.parse_args()))
