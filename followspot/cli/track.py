"""Follow boxes through a video, a folder of frames, a stream or a camera."""

import argparse
import re
import time
from itertools import count
from pathlib import Path

import cv2

from followspot.annotate.picker import pick_box, require_screen
from followspot.cli.options import add_tracker_choice, add_tracker_options, tracker_options
from followspot.footage.opening import open_footage
from followspot.footage.source import BEGINNING, Frame, Moment
from followspot.presets.loading import files_of, load_group
from followspot.tracks.cues import Cue, count_targets


def _moment(text: str) -> Moment:
    if text.isdecimal():
        return Moment(number=int(text))
    if not re.fullmatch(r"\d*\.?\d+s|(\d+:){1,2}\d*\.?\d+", text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is neither a frame number nor a time such as 2.5s or 1:30"
        )
    parts = reversed(text.removesuffix("s").split(":"))
    return Moment(seconds=sum(float(part) * 60**place for place, part in enumerate(parts)))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "video", metavar="VIDEO", help="a file, a folder of frames, a URL or a camera's number"
    )
    parser.add_argument(
        "--box",
        action="append",
        default=[],
        metavar="X,Y,W,H",
        help="a target in the first frame, in pixels from the top left; repeat for several. "
        "FRAME:X,Y,W,H starts one later, and ID@FRAME:X,Y,W,H corrects one. "
        "Without --box, drag one in a window",
    )
    parser.add_argument(
        "--start",
        type=_moment,
        default=BEGINNING,
        help="the first frame: its number from 0, or a time such as 2.5s or 1:30",
    )
    parser.add_argument("--end", type=_moment, help="stop before this frame or time")
    add_tracker_choice(parser)
    parser.add_argument("--out", type=Path, help="default: boxes.csv, numbered if that exists")
    parser.add_argument("--render", type=Path, help="also write a video with the boxes drawn")
    parser.add_argument("--crop", type=Path, help="also write a steadied video of each target")
    parser.add_argument("--mot", type=Path, help="also write MOT text; as a .zip, CVAT imports it")
    add_tracker_options(parser)


def _unused_csv() -> Path:
    names = (Path("boxes.csv" if n == 1 else f"boxes-{n}.csv") for n in count(1))
    return next(path for path in names if not path.exists())


def run(options: argparse.Namespace) -> None:
    from followspot.jobs.track import Span, track_video
    from followspot.outputs.plan import OutputPlan

    cues, settings = list(map(Cue.parse, options.box)), tracker_options(options)
    targets, footage = count_targets(cues) or 1, open_footage(options.video)
    if not cues:
        require_screen()
    out = options.out or _unused_csv()
    plan = OutputPlan(out, options.render, options.mot, options.crop, targets)
    plan.check([*footage.files(), *files_of(options.tracker, settings.get("weights"))])
    cv2.setNumThreads(0)  # its crops are small, and the decoder needs the cores
    group = load_group(options.tracker, **settings)
    start = time.perf_counter()

    def ask(frame: Frame) -> list[Cue]:
        nonlocal start
        box = pick_box(frame.image)
        print(f"Tracking --box {box}")
        start = time.perf_counter()
        return [Cue(box)]

    outcome = track_video(footage, group, cues or ask, plan, Span(options.start, options.end))
    speed = outcome.tracked / (time.perf_counter() - start)
    print(f"Tracked {outcome.tracked} frames at {speed:.0f} fps.", *outcome.notes, sep="\n")
    print(f"Wrote {', '.join(map(str, plan.paths))}")
