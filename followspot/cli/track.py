"""Follow boxes through a video, a folder of frames, a stream or a camera."""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path

import cv2

from followspot.cli.job_options import add_page_options, add_span, say
from followspot.cli.options import add_tracker_choice, add_tracker_options, tracker_options
from followspot.footage.source import Frame
from followspot.presets.loading import files_of, load_group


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
        "FRAME:X,Y,W,H is one in another frame, and ID@FRAME:X,Y,W,H corrects one. "
        "With no box, drag one in the browser",
    )
    parser.add_argument(
        "--boxes",
        type=Path,
        metavar="FILE",
        help="a CSV of frame,target,x,y,w,h,name to start from",
    )
    parser.add_argument(
        "--both-ways", action="store_true", help="also track backwards from every box"
    )
    add_span(parser)
    add_tracker_choice(parser)
    parser.add_argument(
        "--out", type=Path, help="default: boxes.csv, numbered if that exists; - is standard output"
    )
    parser.add_argument("--render", type=Path, help="also write a video with the boxes drawn")
    parser.add_argument("--crop", type=Path, help="also write a steadied video of each target")
    parser.add_argument("--mot", type=Path, help="also write MOT text; as a .zip, CVAT imports it")
    add_tracker_options(parser)
    add_page_options(parser)


def run(options: argparse.Namespace) -> None:
    from followspot.footage.opening import open_footage
    from followspot.jobs.span import Span
    from followspot.jobs.track import TrackingJob
    from followspot.outputs.claims import unused_csv
    from followspot.outputs.plan import OutputPlan
    from followspot.tracks.cues import Cues
    from followspot.tracks.doubts import DoubtFinder, summary

    cues = (Cues.read(options.boxes) if options.boxes else Cues()).adding(options.box)
    span, settings = Span.of(options.start, options.end), tracker_options(options)
    footage = open_footage(options.video, options.fps)
    inputs = [*footage.files(), *files_of(options.tracker, settings.get("weights"))]
    inputs += filter(None, [options.boxes])
    cv2.setNumThreads(0)  # its crops are small, and the decoder needs the cores
    group, finder = load_group(options.tracker, **settings), DoubtFinder()

    def ask(frame: Frame) -> Cues:
        from followspot.annotate.commands import pick

        picked = pick(frame, options.port, options.browser)
        boxes = " ".join(f"--box {mark.box}" for mark in picked.in_order())
        say([f"Tracking {boxes}"], options.out, options.mot)
        plan.check(picked, inputs)
        return picked

    with ExitStack() as stack:
        out = options.out or stack.enter_context(unused_csv())
        plan = OutputPlan(out, options.render, options.mot, options.crop)
        plan.check(cues, inputs)
        given = cues if options.box or options.boxes else ask
        job = stack.enter_context(TrackingJob(footage, group, given, span, options.both_ways))
        start = time.perf_counter()
        outputs = stack.enter_context(plan.open(footage, job.cues))
        outputs.tables.append(finder)
        job.run(outputs)
    speed, paths = job.tracked / (time.perf_counter() - start), plan.paths(job.cues)
    lines = [f"Tracked {job.tracked} frames at {speed:.0f} fps.", *job.notes]
    lines += [f"Wrote {', '.join(map(str, paths))}", *summary(finder.doubts, job.cues.names)]
    say(lines, *paths)
