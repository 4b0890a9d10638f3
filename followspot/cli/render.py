"""Make a video from saved boxes: draw them, blur them, or follow them."""

import argparse
from pathlib import Path

from followspot.cli.job_options import add_tracked_video, keywords, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tracked_video(parser)
    parser.add_argument("--out", type=Path, required=True, help="an .mp4, .mov or .mkv file")
    parser.add_argument("--blur", action="store_true", help="make the targets unrecognisable")
    parser.add_argument(
        "--follow", metavar="W:H", help="a view of this aspect, such as 9:16, that pans after them"
    )
    parser.add_argument("--zoom", type=float, default=1, help="divides the size of --follow's view")
    parser.add_argument("--crop", action="store_true", help="a steadied square video of each")
    parser.add_argument(
        "--trail",
        type=float,
        nargs="?",
        const=True,
        default=False,
        metavar="SECONDS",
        help="draw where each has been; default: for 2 s",
    )


def run(options: argparse.Namespace) -> None:
    from followspot.jobs.render import render

    say(render(**keywords(options)))
