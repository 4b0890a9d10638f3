"""Options' values as text, which mean the same in a preset's file and in `--set`."""

from contextlib import suppress
from typing import Any

import yaml

NUMBER = "!number"


def _number(text: str) -> int | float:
    try:
        return int(text)
    except ValueError:
        return float(text)


class _Loader(yaml.SafeLoader):
    """Numbers are Python's: YAML would read -inf and 1e-3 as text, and 010 as eight."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and implicit[0]:  # not in quotes
            with suppress(ValueError):
                _number(value)
                return NUMBER
            if value == "None":  # how a W&B agent writes null
                value = "null"
        return super().resolve(kind, value, implicit)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key in (key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key in seen:
                raise yaml.YAMLError(f"{key} is given twice")
            seen.add(key)
        return super().construct_mapping(node, deep)


_Loader.add_constructor(NUMBER, lambda _, node: _number(node.value))


def parse_yaml(text: str | bytes) -> Any:
    """Any fault is a `yaml.YAMLError`."""
    try:
        return yaml.load(text, _Loader)
    except RecursionError:
        raise yaml.YAMLError("it is nested too deeply") from None
    except ValueError as error:  # such as a date with a 13th month
        raise yaml.YAMLError(str(error)) from None
