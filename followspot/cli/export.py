"""Write a tracker's networks as ONNX files, with a description and a script that runs them."""

import argparse
from pathlib import Path

from followspot.cli.options import add_tracker_choice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tracker_choice(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--precision", choices=("fp32", "int8"), default="fp32")


def run(options: argparse.Namespace) -> None:
    from followspot.jobs.export import write_bundle

    for path in write_bundle(options.tracker, options.precision, options.out):
        print(f"Wrote {path}")
