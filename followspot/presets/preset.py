"""Presets: the YAML files that say which classes, weights and settings make a tracker."""

import importlib
import inspect
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from followspot.engine import Engine
from followspot.errors import InputError, may_need_train_extra
from followspot.networks.weights_file import SHIPPED, SUFFIXES, WeightsFile
from followspot.tracking.options import check_option
from followspot.tracking.tracker import Tracker

if TYPE_CHECKING:
    from followspot.networks.base import Network

DEFAULT = "hybrid"
_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def preset_names() -> list[str]:
    return sorted(path.stem for path in (CONF / "trackers").glob("*.yaml"))


def find_config(path: Path) -> Path:
    """Outside a clone, `conf/...` names the package's own copy."""
    packaged = CONF.joinpath(*path.parts[1:])
    return packaged if path.parts[:1] == ("conf",) and not path.exists() else path


def find_weights(path: Path) -> Path:
    """A preset's name stands for its shipped weights."""
    is_preset = str(path) in preset_names() and not Path(path).is_file()
    return (Preset.find(path).weights if is_preset else None) or Path(path)


def import_object(path: str) -> Any:
    module, _, name = path.rpartition(".")
    try:
        with may_need_train_extra():
            return getattr(importlib.import_module(module), name)
    except InputError:
        raise
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {path}: {error}") from None


@dataclass(frozen=True)
class Preset:
    """A tracker class that takes an engine, inside `wrappers` that each take the tracker before.

    In a file, `extends` names a preset that gives whatever the file leaves out.
    """

    class_path: str
    network: str
    weights: Path | None = None
    importer: str | None = None  # a function from another project's checkpoint to the network
    precision: str = "fp32"
    threads: int = 2  # on the onnx back end
    wrappers: list[str] = field(default_factory=list)
    init_args: dict[str, Any] = field(default_factory=dict)  # of all these classes

    @classmethod
    def find(cls, name: str | os.PathLike) -> "Preset":
        path = Path(name)
        if str(name) in preset_names():
            return cls._read(CONF / "trackers" / f"{name}.yaml", SHIPPED)
        if path.suffix in (".yaml", ".yml"):
            return cls._read(path, path.parent)
        if path.suffix in SUFFIXES:
            return replace(cls._named(WeightsFile.open(path).record["preset"], path), weights=path)
        raise InputError(
            f"unknown tracker {str(name)!r}: give one of {', '.join(preset_names())}, "
            "or a .yaml, .safetensors or .ckpt file"
        )

    @classmethod
    def _named(cls, name: Any, source: Path) -> "Preset":
        if name not in preset_names():
            raise InputError(f"{source} names the tracker {name!r}, which is not a preset")
        return cls.find(name)

    @classmethod
    def _read(cls, path: Path, weights_folder: Path) -> "Preset":
        try:
            content = {**yaml.safe_load(path.read_bytes())}
            if weights := content.get("weights"):
                only_shipped = (SHIPPED / weights).exists() and not (
                    weights_folder / weights
                ).exists()
                content["weights"] = (SHIPPED if only_shipped else weights_folder) / weights
            if "extends" not in content:
                return cls(**content)
            base = cls._named(content.pop("extends"), path)
            return replace(
                base, **content | {"init_args": base.init_args | content.get("init_args", {})}
            )
        except (OSError, yaml.YAMLError, TypeError) as error:
            raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None

    @may_need_train_extra()
    def tracker(self, engine: Engine, seed: int = 0, **options: Any) -> Tracker:
        classes = [import_object(path) for path in (self.class_path, *self.wrappers)]
        parameters = [list(inspect.signature(item).parameters.values())[1:] for item in classes]
        known = {parameter.name: parameter for group in parameters for parameter in group}
        arguments = self.init_args | options
        for name, value in arguments.items():
            if name not in known:
                raise InputError(f"unknown option {name!r}: this tracker has {', '.join(known)}")
            check_option(name, value, known[name].annotation)
        built: Any = engine
        for item, group in zip(classes, parameters, strict=True):
            built = item(built, **{p.name: arguments[p.name] for p in group if p.name in arguments})
        if built.seed is not None:
            built.seed = seed
        return built

    def build_network(self, weights: WeightsFile) -> "Network":
        try:
            network: Network = import_object(self.network)(**weights.record["arguments"])
        except (TypeError, RuntimeError) as error:
            raise InputError(f"{weights.path} is damaged: {str(error).splitlines()[0]}") from None
        weights.load_into(network)
        return network.eval()

    def check_fits(self, weights: WeightsFile) -> None:
        if self._named(weights.record["preset"], weights.path).network != self.network:
            raise InputError(
                f"{weights.path} holds {weights.record['preset']}'s weights, not this tracker's"
            )
