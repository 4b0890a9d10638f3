"""Accuracy and speed of trackers side by side. They take turns on each sequence.

A tracker is a preset or a file, with options as in `dfcnet,score_threshold=6`, or a peer as in
`nanotrack=FOLDER` (see peers.py) or `py-mdnet=CHECKOUT`. Time includes `init` but not decoding.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

import followspot
from benchmarks.peers import PEERS, py_mdnet
from followspot.cli.options import setting
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence
from followspot.evaluation.protocols import one_pass
from followspot.evaluation.run import Run
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import add


@dataclass(frozen=True, eq=False)
class InMemory(Sequence):
    decoded: tuple[np.ndarray, ...] = ()

    def images(self, indices: object = None) -> "map[np.ndarray]":
        return map(np.copy, self.decoded)  # a fresh array, as from a decoder


def in_memory(sequence: Sequence, height: int | None) -> InMemory:
    images = tuple(sequence.images())
    zoom = height / len(images[0]) if height else 1
    images = tuple(cv2.resize(image, None, fx=zoom, fy=zoom) for image in images)
    fields = {name: getattr(sequence, name) for name in Sequence.__dataclass_fields__}
    return replace(
        InMemory(**fields), boxes=sequence.boxes * zoom, stated_size=None, decoded=images
    )


class Contender:
    def __init__(self, spec: str, threads: int) -> None:
        name, *options = spec.split(",")
        peer, _, path = name.partition("=")
        self.label = peer if path or peer in PEERS else spec
        self.threads, self.path = threads, Path(path).absolute()
        if peer in PEERS:
            self.tracker = PEERS[peer](self.path, threads)
        elif peer != "py-mdnet":
            self.tracker = followspot.load(name, threads=threads, **dict(map(setting, options)))

    def run(self, sequence: Sequence) -> Run:
        cv2.setNumThreads(self.threads)
        if "torch" in sys.modules:
            sys.modules["torch"].set_num_threads(self.threads)
        if self.label != "py-mdnet":
            return one_pass(self.tracker, sequence)
        boxes, seconds = py_mdnet(self.path, sequence)
        return replace(
            Run.blank(len(boxes)),
            boxes=boxes,
            seconds=np.full(len(boxes), seconds / len(boxes)),
        )


def plot(points: dict[str, tuple[float, float]], path: Path) -> None:
    """Each tracker's fps and success AUC."""
    from matplotlib.figure import Figure

    axes = Figure((8, 4.5), layout="constrained").add_subplot(
        xscale="log", xlabel="frames a second, at the better thread count", ylabel="success AUC"
    )
    for (label, point), marker in zip(points.items(), cycle("osD^v")):
        axes.plot(*point, "k" + marker if label in PEERS else marker, label=label)
    axes.grid(which="both", alpha=0.25)
    axes.legend(fontsize=8)
    axes.get_figure(root=True).savefig(path, dpi=100)  # type: ignore[union-attr]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("trackers", nargs="+")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--only", nargs="+", help="names of sequences")
    parser.add_argument("--frames", type=int, default=10**9, help="at most, from each sequence")
    parser.add_argument("--height", type=int, help="scale the frames to this")
    parser.add_argument("--plot", type=Path, help="draw speed against accuracy into this file")
    options = parser.parse_args()
    contenders = [Contender(spec, n) for spec in options.trackers for n in options.threads]
    sequences = [
        s.head(options.frames)
        for s in read_benchmark(options.root).sequences
        if s.name in (options.only or [s.name])
    ]
    runs: list[list[Run]] = []
    for sequence in sequences:
        loaded = in_memory(sequence, options.height)
        zoom = np.nanmax(loaded.boxes) / np.nanmax(sequence.boxes)
        runs.append(
            [replace(run := each.run(loaded), boxes=run.boxes / zoom) for each in contenders]
        )
    print(
        "| tracker | threads | success AUC | fps | keyframes | slowest 1% (ms) |\n"
        + "|---" * 6
        + "|"
    )
    scoring, points = Scoring("ope"), dict[str, tuple[float, float]]()
    for contender, own in zip(contenders, zip(*runs, strict=True), strict=True):
        scores = scoring.scores(
            add(scoring.tally([r], s) for r, s in zip(own, sequences, strict=True))
        )
        slowest = 1000 * np.percentile(np.hstack([np.asarray(run.seconds) for run in own]), 99)
        print(
            f"| {contender.label} | {contender.threads} | {scores['success_auc']:.3f} "
            f"| {scores['fps']:.4g} "
            f"| {scores.get('keyframe_ratio', 1):.0%} | {slowest:.1f} |"
        )
        point = scores["fps"], scores["success_auc"]
        points[contender.label] = max(point, points.get(contender.label, point))
    if options.plot:
        plot(points, options.plot)


if __name__ == "__main__":
    main()
