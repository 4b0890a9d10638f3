"""Score result files against a benchmark's truth."""

import argparse
from pathlib import Path

from followspot.cli.benchmark_options import (
    add_benchmark_options,
    add_folders,
    distinct_names,
    open_benchmark,
    publish,
)
from followspot.datasets.benchmark import Benchmark
from followspot.datasets.got10k import is_unlabelled
from followspot.errors import InputError
from followspot.evaluation.comparison import Comparison
from followspot.evaluation.result_files import EXPERIMENTS, ResultFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_folders(parser)
    add_benchmark_options(parser)
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULTS",
        help="a tracker's folder of results, or a folder of such folders",
    )


def _tracker_folders(path: Path, benchmark: Benchmark, protocol: str) -> list[Path]:
    def has_results(folder: Path) -> bool:
        return any(map(ResultFolder(folder, protocol).files, benchmark.sequences))

    if not path.is_dir():
        raise InputError(f"{path} is not a folder")
    if has_results(path):
        return [path.resolve().parent if path.name == EXPERIMENTS[protocol] else path]
    if folders := [folder for folder in sorted(path.glob("*/")) if has_results(folder)]:
        return folders
    name = benchmark.sequences[0].name
    example = (
        f"{name}.txt" if protocol == "ope" else f"{EXPERIMENTS[protocol]}/{name}/{name}_001.txt"
    )
    raise InputError(
        f"{path} has no results for the {protocol} protocol: expected files like {example}"
    )


def run(options: argparse.Namespace) -> None:
    benchmark, scoring = open_benchmark(options)
    if is_unlabelled(benchmark.sequences[0]):
        raise InputError(f"the truth of {benchmark.name} is secret: only its server can score it")
    folders = [
        folder.resolve()
        for path in options.results
        for folder in _tracker_folders(path, benchmark, scoring.protocol)
    ]
    named = dict(zip(distinct_names(folders), folders, strict=True))
    publish(Comparison(benchmark, scoring, named), options.out)
