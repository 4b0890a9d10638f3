"""Serve a tracker to the VOT toolkit."""

import argparse

from followspot.cli.options import add_tracker_choice, add_tracker_options, tracker_options
from followspot.presets.loading import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tracker_choice(parser)
    add_tracker_options(parser)


def run(options: argparse.Namespace) -> None:
    from followspot.adapters.vot import serve

    serve(load(options.tracker, **tracker_options(options)))
