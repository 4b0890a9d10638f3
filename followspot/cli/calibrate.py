"""Fit what `score` means to annotated videos, and write weights that carry the result."""

import argparse
from dataclasses import asdict
from pathlib import Path

from followspot.cli.options import add_tracker_choice, add_tracker_options, tracker_options
from followspot.datasets.layouts import read_benchmark
from followspot.errors import InputError
from followspot.evaluation.comparison import was_trained_on
from followspot.evaluation.reliability import fit_calibration, gather, reliability_table
from followspot.presets.loading import load, resolve
from followspot.tracking.target import sigmoid


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "roots", type=Path, nargs="+", metavar="ROOT", help="videos and truth, as for evaluate"
    )
    add_tracker_choice(parser)
    parser.add_argument("--out", type=Path, required=True, help="the .safetensors file to write")
    add_tracker_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.out.suffix != ".safetensors" or options.out.exists():
        raise InputError(f"--out must be a new .safetensors file, which {options.out} is not")
    settings = tracker_options(options)
    weights = resolve(options.tracker, settings.get("weights")).weights
    sequences = [
        sequence
        for root in options.roots
        for sequence in read_benchmark(root).with_frames().sequences
        if not was_trained_on(sequence, weights.record["trained_on"]) and len(sequence) > 1
    ]
    if not sequences:
        raise InputError("calibrating needs videos that the weights were not trained on")
    samples = gather(load(options.tracker, **settings), sequences)
    calibration = fit_calibration(samples)
    weights.save_as(options.out, calibration=asdict(calibration))
    scores = [sigmoid(calibration.logit(each.margin, each.unbroken)) for each in samples]
    print(reliability_table(scores, [each.right for each in samples]))
    print(f"\nWrote {options.out}, calibrated on {len(sequences)} sequences")
