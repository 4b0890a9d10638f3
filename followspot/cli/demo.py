"""Draw a clip and track a fish through it."""

import argparse
from pathlib import Path

import numpy as np

from followspot.boxes import overlap
from followspot.loading import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("followspot-demo"), metavar="DIR")


def run(options: argparse.Namespace) -> None:
    from followspot.pipeline import track_video
    from followspot.render import VideoWriter
    from followspot.synthetic import aquarium
    from followspot.video import FOLDER_RATE, Video

    options.out.mkdir(parents=True, exist_ok=True)
    clip, table, result = (options.out / f"demo{end}" for end in (".mp4", ".csv", "-tracked.mp4"))
    truth = []
    with VideoWriter(clip, FOLDER_RATE) as writer:
        for index, (frame, box) in enumerate(aquarium()):
            writer.write(frame, float(index / FOLDER_RATE))
            truth.append(box)
    frames = track_video(Video(clip), [(load(), truth[0])], table, result)
    boxes = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(3, 4, 5, 6))
    iou = overlap(boxes, truth).mean()
    print(f"Followed the fish for {frames} frames, with a mean IoU of {iou:.2f}.")
    print(f"Watch: {result.absolute()}\nBoxes: {table.absolute()}")
    print(f"The same as: followspot track {clip} --box {truth[0]} --render out.mp4")
