"""Pairs a CPU second from one worker, while its cache fills and after."""

import argparse
import time
from pathlib import Path

import cv2

from recipes.pairs import training_pairs


def main(config: Path, root: Path, pairs: int, rounds: int, overrides: list[str]) -> None:
    dataset = training_pairs(config, root, overrides)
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
