"""Run a W&B sweep file on this machine, with no account. A sweep that was stopped resumes."""

import argparse
from pathlib import Path

from followspot.cli import trial
from followspot.cli.options import Parser, add_settings, setting
from followspot.errors import InputError

SHOWN = ("success_auc", "eao", "keyframe_ratio", "fps", "speed_up")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="such as conf/sweeps/threshold.yaml"
    )
    parser.add_argument("--tracker", help="in place of the file's")
    add_settings(parser, "--set", "replaces or adds a parameter; a list such as [2,10] is swept")
    trial.add_shared_arguments(parser)
    parser.set_defaults(experiment=None)


def run(options: argparse.Namespace) -> None:
    from followspot.presets.preset import find_config
    from followspot.sweeps.grid import Grid
    from followspot.sweeps.results import write_table
    from followspot.sweeps.trial import folder_name

    changes = dict(options.set) | ({"tracker": options.tracker} if options.tracker else {})
    grid = Grid.read(find_config(options.file)).replaced(changes)
    if {"config", "tracker"} <= {*grid.swept, *grid.fixed}:
        raise InputError(f"{options.file} trains its own trackers, so it takes no --tracker")
    parser = Parser(prog=str(options.file))
    trial.add_shared_arguments(parser)
    from_file = parser.parse_args(grid.options)
    for name, value in vars(from_file).items():
        if getattr(options, name) in (None, parser.get_default(name)):
            setattr(options, name, value)

    experiment, results = trial.experiment(options), []
    for point in grid.points():
        point = dict(setting(f"{name}={value}") for name, value in point.items())  # as an agent's
        name = folder_name(point)
        results.append(experiment.trial(name, trial.with_data(point | grid.fixed, options.data)))
        write_table(experiment.out / "runs.csv", results)
        numbers = results[-1].numbers
        print(name, *(f"{key} {numbers[key]:.4g}" for key in SHOWN if key in numbers), sep="  ")
    print(f"Results: {experiment.out / 'runs.csv'}")
