"""Pairs a CPU second from one worker, while its cache fills and after."""

import argparse
import json
import time
from pathlib import Path

import cv2
from jsonargparse import ArgumentParser

from datamodules.pairs import PairDataModule
from followspot.training.configs import read_config
from followspot.training.module import TrackerModule


def main(config: Path, root: Path, pairs: int, rounds: int, overrides: list[str]) -> None:
    parser = ArgumentParser()
    parser.add_argument("--model", type=TrackerModule)
    parser.add_argument("--data", type=PairDataModule)
    content = read_config(config)
    settings = [f"--{key}={json.dumps(content[key])}" for key in ("model", "data")]
    settings += [f"--data.root={root}", "--data.num_workers=0", *overrides]
    parts = parser.instantiate(parser.parse_args(settings))
    parts.data.setup("fit")
    dataset = parts.data.pairs(parts.model.geometry, 0)
    cv2.setNumThreads(0)
    for first in range(0, rounds * pairs, pairs):
        start = time.process_time()
        for index in range(first, first + pairs):
            dataset[index]
        print(f"from pair {first}: {pairs / (time.process_time() - start):.0f} a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options are fit's.")
    parser.add_argument("config", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("--pairs", type=int, default=5000, help="in a round")
    parser.add_argument("--rounds", type=int, default=6)
    known, overrides = parser.parse_known_args()
    main(**vars(known), overrides=overrides)
