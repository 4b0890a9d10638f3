"""Turn saved boxes into a detector's dataset, CVAT or MOT labels, or paths with speeds."""

import argparse
from pathlib import Path

from followspot.cli.job_options import add_tracked_video, keywords, say
from followspot.cli.options import positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tracked_video(parser)
    parser.add_argument(
        "--to", required=True, metavar="FORMAT", help="yolo, coco, cvat, mot, paths"
    )
    parser.add_argument(
        "--out", type=Path, required=True, help="a new folder for yolo and coco, or else a file"
    )
    parser.add_argument(
        "--every", type=positive, metavar="N", help="yolo, coco: keep one labelled frame in N"
    )
    parser.add_argument(
        "--val", type=float, metavar="SHARE", help="yolo, coco: held out at the end; default: 0.2"
    )
    parser.add_argument("--scale", type=float, help="paths: units a pixel; default: 1")
    parser.add_argument(
        "--smooth", type=float, metavar="SECONDS", help="paths: for the velocity; default: 0.1"
    )


def run(options: argparse.Namespace) -> None:
    from followspot.jobs.convert import convert

    say(convert(**keywords(options)), options.out)
