"""The command line: one small file a command."""

import argparse
import re
import sys
from typing import Any, NoReturn

from followspot.cli import demo, evaluate, score, track
from followspot.errors import InputError

COMMANDS = {"demo": demo, "track": track, "evaluate": evaluate, "score": score}
TRAINING_COMMANDS = {
    "fit": "Train a tracker (LightningCLI).",
    "validate": "Score a checkpoint on a config's validation videos.",
    "test": "Score a checkpoint on a config's test videos.",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._negative_number_matcher = re.compile(r"-[\d.]")  # so that --box -5,0,40,40 parses

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> Parser:
    parser = Parser(prog="followspot", description="Follow an object through a video.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    for name, summary in TRAINING_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in TRAINING_COMMANDS:
            from followspot.training.cli import TrainingCLI

            TrainingCLI(arguments)
        else:
            options = build_parser().parse_args(arguments)
            options.run(options)
    except (InputError, OSError) as error:
        print(f"followspot: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("followspot: interrupted", file=sys.stderr)
        return 130
    return 0
