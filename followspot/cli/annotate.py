"""Draw, check and correct boxes in the browser, while they are tracked both ways."""

import argparse
from pathlib import Path

import cv2

from followspot.cli.job_options import add_fps, add_page_options, say
from followspot.cli.options import add_tracker_choice, add_tracker_options, tracker_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", help="a file or a folder of frames")
    parser.add_argument(
        "--out", type=Path, help="the CSV to save or go on with; default: VIDEO-boxes.csv"
    )
    parser.add_argument(
        "--boxes",
        type=Path,
        metavar="FILE",
        help="for the boxes that you give; default: OUT.given.csv",
    )
    add_fps(parser)
    add_page_options(parser)
    add_tracker_choice(parser)
    parser.set_defaults(tracker=None)  # the one that was last chosen in the page
    add_tracker_options(parser)


def run(options: argparse.Namespace) -> None:
    from followspot.annotate.commands import annotate
    from followspot.tracks.doubts import summary

    cv2.setNumThreads(0)
    names = "video", "out", "boxes", "fps", "port", "browser", "tracker"
    tracks = annotate(
        **{name: getattr(options, name) for name in names}, **tracker_options(options)
    )
    if tracks:
        say(summary(tracks.doubts(), tracks.names))
