"""The command line: one small file a command. Heavy libraries load only when one runs."""

import argparse
import sys

from followspot.errors import InputError

TRAINING_COMMANDS = {
    "fit": "train a tracker",
    "validate": "score a checkpoint on its validation videos",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    from followspot.training.cli import TrainingCLI

    TrainingCLI(arguments)
    return 0
