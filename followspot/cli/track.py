"""Follow boxes through a video or a folder of frames."""

import argparse
import time
from itertools import count
from pathlib import Path

from followspot.boxes import Box
from followspot.cli.options import add_tracker_options, tracker_options
from followspot.loading import load
from followspot.presets import DEFAULT


def _box(text: str) -> Box:
    try:
        return Box(*map(float, text.split(",")))
    except (TypeError, ValueError):
        raise argparse.ArgumentTypeError(f"{text!r} is not four numbers X,Y,W,H") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO", help="a file or a folder of frames")
    parser.add_argument(
        "--box",
        type=_box,
        action="append",
        required=True,
        metavar="X,Y,W,H",
        help="a target in the first frame, in pixels from the top left; repeat for several",
    )
    parser.add_argument("--tracker", default=DEFAULT, help="a preset, YAML file or checkpoint")
    parser.add_argument("--out", type=Path, help="default: boxes.csv, numbered if that exists")
    parser.add_argument("--render", type=Path, help="also write a video with the boxes drawn")
    add_tracker_options(parser)


def _unused_csv() -> Path:
    names = (Path("boxes.csv" if n == 1 else f"boxes-{n}.csv") for n in count(1))
    return next(path for path in names if not path.exists())


def run(options: argparse.Namespace) -> None:
    from followspot.pipeline import Targets, track_video
    from followspot.video import Video

    video, out = Video(options.video), options.out or _unused_csv()
    targets: Targets = [
        (load(options.tracker, **tracker_options(options)), box) for box in options.box
    ]
    start = time.perf_counter()
    frames = track_video(video, targets, out, options.render)
    print(f"Tracked {frames} frames at {frames / (time.perf_counter() - start):.0f} fps.")
    if frames < (video.length or 0):
        print(
            f"The video ended after {frames} of the {video.length} frames that its header states."
        )
    print(f"Boxes: {out}" + (f"\nVideo: {options.render}" if options.render else ""))
