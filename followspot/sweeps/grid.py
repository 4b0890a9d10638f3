"""A W&B sweep file as the trials that an agent would run."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from followspot.errors import InputError

COMMAND_START, COMMAND_END = ["${env}", "${program}", "trial"], ["${args_no_hyphens}"]


@dataclass(frozen=True)
class Grid:
    options: list[str]  # what the file's command gives to every trial
    swept: dict[str, list[Any]]
    fixed: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Grid":
        try:
            content = yaml.safe_load(path.read_bytes())
            method, command = content["method"], list(map(str, content["command"]))
            parameters = content["parameters"].items()
        except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is not a sweep with a method, a command and parameters: "
                + " ".join(str(error).split())
            ) from None
        if method != "grid":
            raise InputError(
                f"{path} has the method {method!r}: only grids run without W&B's server"
            )
        if command[:3] != COMMAND_START or command[-1:] != COMMAND_END:
            expected = ", ".join([*COMMAND_START, "...", *COMMAND_END])
            raise InputError(f"the command of {path} must be [{expected}]")
        swept, fixed = {}, {}
        for name, choice in parameters:
            match choice:
                case {"values": [_, *_] as values}:
                    swept[str(name)] = list(values)
                case {"value": value}:
                    fixed[str(name)] = value
                case _:
                    raise InputError(f"{name} in {path} needs a `value` or a list of `values`")
        return cls(command[3:-1], swept, fixed)

    def replaced(self, changes: dict[str, Any]) -> "Grid":
        """A list replaces a parameter's values, and anything else is its one value."""
        swept, fixed = dict(self.swept), dict(self.fixed)
        for name, value in changes.items():
            if value == []:
                raise InputError(f"{name} has no values")
            if isinstance(value, list) or name in swept:
                swept[name] = value if isinstance(value, list) else [value]
                fixed.pop(name, None)
            else:
                fixed[name] = value
        return Grid(self.options, swept, fixed)

    def points(self) -> list[dict[str, Any]]:
        """The swept parameters of each trial."""
        return [dict(zip(self.swept, row, strict=True)) for row in product(*self.swept.values())]
