"""Options that the commands which read a video share."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def add_fps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fps", type=float, help="the frame rate of a folder or a raw stream")


def add_span(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--start", help="the first frame: its number from 0, or a time such as 2.5s or 1:30"
    )
    parser.add_argument("--end", help="stop before this frame or time")
    add_fps(parser)


def add_tracked_video(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", help="a file or a folder of frames")
    parser.add_argument("tracks", metavar="CSV", help="its boxes, as track or annotate saves them")
    parser.add_argument(
        "--target",
        dest="targets",
        action="append",
        metavar="ID",
        help="use only the target of this number or name; repeat for several",
    )
    add_span(parser)


def add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="for the page; default: any free one")
    parser.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the page's address"
    )


def keywords(options: argparse.Namespace) -> dict[str, Any]:
    """For a job whose arguments are named as the command's."""
    return {name: value for name, value in vars(options).items() if name != "run"}


def say(lines: Iterable[str], *outputs: Path | None) -> None:
    """Standard output is left to a file that goes there."""
    print(*lines, sep="\n", file=sys.stderr if Path("-") in outputs else sys.stdout)
