"""Run trackers on a benchmark and score them. A run that was stopped resumes."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from followspot.cli.benchmark_options import (
    add_benchmark_options,
    add_folders,
    distinct_names,
    open_benchmark,
    publish,
)
from followspot.cli.options import TRACKER_FORMS, add_tracker_options, positive, tracker_options
from followspot.datasets.got10k import is_unlabelled
from followspot.evaluation.comparison import Comparison
from followspot.evaluation.result_files import ResultFolder
from followspot.presets.loading import tracker_maker
from followspot.presets.own_class import OwnClass
from followspot.presets.preset import DEFAULT, preset_names
from followspot.storage import locked
from followspot.tracking.cores import available_cores

RUN_FILES = {"weights", "best", "last", "checkpoints"}  # names that say nothing of the run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folders(parser)
    add_benchmark_options(parser)
    parser.add_argument("--tracker", action="append", help=f"{TRACKER_FORMS}; repeat to compare")
    parser.add_argument(
        "--workers",
        type=positive,
        help="sequences at a time; default: one a core, or one a GPU of --device",
    )
    add_tracker_options(parser)


def _identifying_path(tracker: str) -> Path:
    if tracker in preset_names():
        return Path(tracker)
    if own := OwnClass.parse(tracker):
        return own.file.resolve().with_suffix("") / own.name
    path = Path(tracker).resolve().with_suffix("")
    if path.name not in RUN_FILES:
        return path
    run = path.parent.parent if path.parent.name in RUN_FILES else path.parent
    return run.with_name(f"{run.name}-{path.name}")


def _default_workers(device: str, threads: int | None, protocol: str) -> int:
    if protocol == "vot-realtime":  # its result depends on having the machine to itself
        return 1
    return max(1, available_cores() // (threads or 1)) if device == "cpu" else device.count(",") + 1


def run(options: argparse.Namespace) -> None:
    from followspot.evaluation.runner import evaluate

    benchmark, scoring = open_benchmark(options)
    benchmark = benchmark.with_frames()
    ready = benchmark.sequences

    settings, trackers = tracker_options(options), options.tracker or [DEFAULT]
    workers = options.workers or _default_workers(
        settings["device"], settings["threads"], scoring.protocol
    )
    names = distinct_names(list(map(_identifying_path, trackers)))
    folders = {name: options.out / name for name in names}
    first_device = str(settings["device"]).partition(",")[0]
    for tracker in trackers[1:]:  # a mistake in any of them shows before the first one runs
        tracker_maker(tracker, quiet=True, **settings | {"device": first_device})()
    with ExitStack() as held:
        for folder in sorted(folders.values()):  # in one order, or two runs could wait for ever
            held.enter_context(locked(folder))
        for tracker, folder in zip(trackers, folders.values(), strict=True):
            evaluate(tracker, settings, options.root, ready, scoring.protocol, folder, workers)
        if not is_unlabelled(ready[0]):
            publish(Comparison(benchmark, scoring, folders), options.out)
            return
        print(*benchmark.notes, f"The truth is secret ({benchmark.label}).", sep="\n")
        for folder in folders.values():
            archive = ResultFolder(folder, scoring.protocol).write_submission(ready)
            print(f"Upload {archive} to GOT-10k's server.")
