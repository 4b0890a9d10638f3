"""What the commands that read a benchmark share: their options, and their output."""

import argparse
import json
from collections import Counter
from pathlib import Path

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.layouts import read_benchmark
from followspot.errors import InputError
from followspot.evaluation.comparison import Comparison
from followspot.evaluation.protocols import PROTOCOLS
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.table import as_text
from followspot.storage import locked, write_text


def add_folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("root", type=Path, metavar="ROOT", help="the benchmark's folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")


def add_benchmark_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--protocol", choices=PROTOCOLS, help="default: vot for VOT, else ope")
    parser.add_argument(
        "--year",
        type=int,
        choices=range(2013, 2019),
        metavar="YEAR",
        help="VOT's year, 2013 to 2018, where the folder's name does not say",
    )
    parser.add_argument(
        "--subset", help="OTB-2013, OTB-2015 or TB-50; a GOT-10k split; test or all for LaSOT"
    )
    parser.add_argument("--only", metavar="NAME,NAME", help="just these sequences")


def open_benchmark(options: argparse.Namespace) -> tuple[Benchmark, Scoring]:
    benchmark = read_benchmark(options.root, options.subset, options.year)
    if options.only:
        benchmark = benchmark.only(options.only.split(","))
    return benchmark, Scoring.of(benchmark, options.protocol)


def distinct_names(paths: list[Path]) -> list[str]:
    """Each path's last part, after as many of its parents as it takes to tell them apart."""
    parts, depths = [path.parts for path in paths], [1] * len(paths)
    if repeated := [path for path, count in Counter(paths).items() if count > 1]:
        raise InputError(f"{repeated[0]} is named twice")
    while True:
        names = ["-".join(part[-depth:]) for part, depth in zip(parts, depths, strict=True)]
        if len(set(names)) == len(names):
            return names
        depths = [
            depth + (names.count(name) > 1) for name, depth in zip(names, depths, strict=True)
        ]
        if max(depths) > max(map(len, parts)):
            raise InputError(f"two trackers would both be called {max(names, key=names.count)}")


def publish(comparison: Comparison, out: Path) -> None:
    from followspot.evaluation.report import render_report

    summary = comparison.summary()
    report = render_report(comparison, summary)
    with locked(out / "report.html"):  # so that both files are one run's
        write_text(out / "summary.json", json.dumps(summary, indent=1) + "\n")
        write_text(out / "report.html", report)
    print(f"{as_text(summary)}\n\nReport: {out / 'report.html'}")
