"""Options that several commands share."""

import argparse
import re
from typing import Any, NoReturn

import yaml

from followspot.errors import InputError
from followspot.presets.preset import DEFAULT
from followspot.presets.values import parse_yaml

TRACKER_FORMS = "a preset, a YAML file, weights from fit, or FILE.py:CLASS"


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._negative_number_matcher = re.compile(r"-[\d.]")  # so that --box -5,0,40,40 parses

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, parse_yaml(value)
    except yaml.YAMLError:
        return name, value


def add_settings(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(
        flag, type=setting, action="append", default=[], metavar="NAME=VALUE", help=meaning
    )


def add_tracker_choice(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tracker", default=DEFAULT, help=TRACKER_FORMS)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", help="to track on: cpu (default), cuda, cuda:1")


def add_tracker_options(parser: argparse.ArgumentParser) -> None:
    add_device(parser)
    parser.add_argument("--threads", type=int, help="CPU threads for the network")
    add_settings(parser, "--set", "an option of followspot.load, such as size_rate=0.3 or seed=1")


def tracker_options(options: argparse.Namespace) -> dict[str, Any]:
    if "name" in dict(options.set):
        raise InputError("--set cannot take 'name': choose the tracker with --tracker")
    return {"device": options.device, "threads": options.threads, **dict(options.set)}
