"""Options that several commands share."""

import argparse
import re
from contextlib import suppress
from typing import Any, NoReturn

import yaml

from followspot.errors import InputError
from followspot.presets.preset import DEFAULT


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
    if value == "None":  # how a W&B agent writes null
        return name, None
    for number in (int, float):  # YAML would read -inf and 1e-3 as text
        with suppress(ValueError):
            return name, number(value)
    try:
        return name, yaml.safe_load(value)
    except yaml.YAMLError:
        return name, value


def add_settings(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(
        flag, type=setting, action="append", default=[], metavar="NAME=VALUE", help=meaning
    )


def add_tracker_choice(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tracker", default=DEFAULT, help="a preset, YAML file or checkpoint")


def add_tracker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", help="cpu (the default), cuda, cuda:1, ...")
    parser.add_argument("--threads", type=int, help="CPU threads for the network")
    add_settings(parser, "--set", "an option of followspot.load, such as size_rate=0.3 or seed=1")


def tracker_options(options: argparse.Namespace) -> dict[str, Any]:
    return {"device": options.device, "threads": options.threads, **dict(options.set)}
