"""Training configs: YAML files that may include and extend each other."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from followspot.errors import InputError
from followspot.presets.preset import YAML_SUFFIXES, find_config
from followspot.presets.values import parse_yaml


def read_config(path: Path, including: tuple[Path, ...] = ()) -> Any:
    """A value that names a YAML file is replaced by its content, and a mapping with `extends`
    takes what it leaves out from that file. Paths start from the folder of the file they are in.
    """
    if path.resolve() in including:
        raise InputError(f"{path} includes itself")
    try:
        content = parse_yaml(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    return _expanded(content, path.parent, (*including, path.resolve()))


def _expanded(value: Any, folder: Path, including: tuple[Path, ...]) -> Any:
    if isinstance(value, str) and value.endswith(YAML_SUFFIXES):
        for path in filter(Path.is_file, (folder / value, find_config(Path(value)))):
            return read_config(path, including)
    if not isinstance(value, dict):
        return value
    own = {key: _expanded(item, folder, including) for key, item in value.items()}
    if not isinstance(base := own.pop("extends", {}), dict):
        raise InputError(f"{including[-1]} extends {base!r}, which is no .yaml file of settings")
    return _merged(base, own)


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), item) for key, item in changes.items()}


def settings_in(config: Any) -> Iterator[tuple[str, Any]]:
    """Each key and its value, at any depth."""
    if isinstance(config, dict):
        yield from config.items()
        config = list(config.values())
    if isinstance(config, list):
        for item in config:
            yield from settings_in(item)
