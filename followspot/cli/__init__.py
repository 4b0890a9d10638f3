"""The command line: one small file a command."""

import importlib
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from followspot.cli.options import Parser
from followspot.errors import InputError, may_need_train_extra

COMMANDS = (  # each is a module of this package
    "demo",
    "track",
    "annotate",
    "render",
    "convert",
    "evaluate",
    "score",
    "calibrate",
    "sweep",
    "trial",
    "export",
    "trax",
)
TRAINING_COMMANDS = {
    "fit": "Train a tracker (LightningCLI).",
    "validate": "Score a checkpoint on a config's validation videos.",
    "test": "Score a checkpoint on a config's test videos.",
}


def build_parser(only: str | None = None) -> Parser:
    """If `only` is a command, the others are not imported."""
    parser = Parser(prog="followspot", description="Follow an object through a video.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in [name for name in COMMANDS if name == only] or COMMANDS:
        module = importlib.import_module(f"followspot.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    for name, summary in TRAINING_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """SIGTERM calls whatever handles Ctrl-C at that moment."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        handler = signal.getsignal(signal.SIGINT)  # a shell's background job ignores it
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@may_need_train_extra()
def _run(arguments: list[str]) -> None:
    if arguments and arguments[0] in TRAINING_COMMANDS:
        from followspot.training.cli import TrainingCLI

        TrainingCLI(arguments)
    else:
        options = build_parser(next(iter(arguments), None)).parse_args(arguments)
        with _sigterm_as_ctrl_c():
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
