"""The command line: one small file a command."""

import sys

from followspot.cli import demo, evaluate, export, score, sweep, track, trax, trial
from followspot.cli.options import Parser
from followspot.errors import InputError, may_need_train_extra

COMMANDS = {
    "demo": demo,
    "track": track,
    "evaluate": evaluate,
    "score": score,
    "sweep": sweep,
    "trial": trial,
    "export": export,
    "trax": trax,
}
TRAINING_COMMANDS = {
    "fit": "Train a tracker (LightningCLI).",
    "validate": "Score a checkpoint on a config's validation videos.",
    "test": "Score a checkpoint on a config's test videos.",
}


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


@may_need_train_extra()
def _run(arguments: list[str]) -> None:
    if arguments and arguments[0] in TRAINING_COMMANDS:
        from followspot.training.cli import TrainingCLI

        TrainingCLI(arguments)
    else:
        options = build_parser().parse_args(arguments)
        options.run(options)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _run(arguments)
    except (InputError, OSError) as error:
        print(f"followspot: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("followspot: interrupted", file=sys.stderr)
        return 130
    return 0
