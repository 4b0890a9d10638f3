"""Run one point of a sweep. This is what `wandb agent` calls."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from followspot.cli.benchmark_options import add_benchmark_options, open_benchmark
from followspot.cli.options import add_device, add_settings, positive, setting

if TYPE_CHECKING:
    from followspot.sweeps.trial import Experiment


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--root",
        type=Path,
        default=Path(os.environ.get("FOLLOWSPOT_ROOT", "data/OTB100")),
        help="the benchmark's folder; default: $FOLLOWSPOT_ROOT, or data/OTB100",
    )
    parser.add_argument(
        "--data",
        default=os.environ.get("FOLLOWSPOT_DATA"),
        metavar="DIR",
        help="the training data; default: $FOLLOWSPOT_DATA, or the config's data.root",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/EXPERIMENT")
    parser.add_argument("--experiment", default="trials", help="the runs' group in W&B")
    add_settings(parser, "--baseline", "an option of the run that speed_up is relative to")
    parser.add_argument("--workers", type=positive, default=1, help="sequences at a time")
    add_device(parser)
    parser.add_argument("--online", action="store_true", help="send the runs to W&B as they end")
    add_benchmark_options(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    parser.add_argument(
        "parameters",
        type=setting,
        nargs="*",
        metavar="NAME=VALUE",
        help="`tracker` and options of followspot.load, or `config` and options of fit",
    )


def experiment(options: argparse.Namespace) -> "Experiment":
    from followspot.sweeps.trial import Experiment, safe_name

    benchmark, scoring = open_benchmark(options)
    benchmark = benchmark.with_frames()
    for note in benchmark.notes:
        print(note, file=sys.stderr)
    return Experiment(
        options.experiment,
        options.root,
        benchmark,
        scoring,
        options.out or Path("runs", safe_name(options.experiment)),
        dict(options.baseline),
        options.workers,
        options.online,
        options.device,
    )


def with_data(parameters: dict, data: str | None) -> dict:
    return parameters | ({"data.root": data} if data and "config" in parameters else {})


def run(options: argparse.Namespace) -> None:
    from followspot.sweeps.trial import folder_name

    options.online |= "WANDB_SWEEP_ID" in os.environ and os.environ.get("WANDB_MODE") != "offline"
    parameters = dict(sorted(dict(options.parameters).items()))
    result = experiment(options).trial(folder_name(parameters), with_data(parameters, options.data))
    print("\n".join(f"{key}: {value:.4g}" for key, value in result.numbers.items()))
