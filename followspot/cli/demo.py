"""Draw a clip and track a fish through it."""

import argparse
from pathlib import Path

import numpy as np

from followspot.boxes import overlap
from followspot.footage.source import DEFAULT_RATE
from followspot.presets.loading import load_group


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("followspot-demo"), metavar="DIR")


def run(options: argparse.Namespace) -> None:
    from followspot.footage.video import Video
    from followspot.jobs.track import TrackingJob
    from followspot.outputs.plan import OutputPlan
    from followspot.outputs.video_writer import VideoWriter
    from followspot.synthetic import aquarium
    from followspot.tracks.cues import Cues

    options.out.mkdir(parents=True, exist_ok=True)
    clip, table, result = (options.out / f"demo{end}" for end in (".mp4", ".csv", "-tracked.mp4"))
    truth = []
    with VideoWriter(clip, DEFAULT_RATE) as writer:
        for index, (frame, box) in enumerate(aquarium()):
            writer.write(frame, float(index / DEFAULT_RATE))
            truth.append(box)
    with (
        TrackingJob(Video(clip), load_group(), Cues.of(truth[0])) as job,
        OutputPlan(table, result).open(job.footage, job.cues) as outputs,
    ):
        job.run(outputs)
    boxes = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(3, 4, 5, 6))
    iou = overlap(boxes, truth).mean()
    print(f"Followed the fish for {job.tracked} frames, with a mean IoU of {iou:.2f}.")
    print(f"Watch: {result.absolute()}\nBoxes: {table.absolute()}")
    print(f"The same as: followspot track {clip} --box {truth[0]} --render out.mp4")
