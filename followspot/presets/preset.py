"""Presets: the YAML files that say which classes, weights and settings make a tracker."""

import importlib
import inspect
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import yaml

from followspot.engine import Engine
from followspot.errors import InputError, may_need_train_extra
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.presets.upgrade import upgraded
from followspot.presets.values import parse_yaml
from followspot.tracking.options import Count, Whole, check_option, check_options
from followspot.tracking.tracker import Tracker

if TYPE_CHECKING:
    from followspot.networks.base import Network

DEFAULT = "hybrid"
YAML_SUFFIXES = (".yaml", ".yml")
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
    precision: Literal["fp32", "int8"] = "fp32"
    threads: Count = 2  # on the onnx back end
    wrappers: list[str] = field(default_factory=list)
    init_args: dict[str, Any] = field(default_factory=dict)  # of all these classes
    runs_fine_tuned: bool = False  # a weights file of this network, given as the tracker, runs here

    @classmethod
    def find(cls, name: str | os.PathLike) -> "Preset":
        """By its name, or from a YAML file."""
        path = Path(name)
        if str(name) in preset_names():
            return cls._read(CONF / "trackers" / f"{name}.yaml", SHIPPED)
        if path.suffix.lower() in YAML_SUFFIXES:
            return cls._read(path, path.parent)
        raise InputError(
            f"unknown tracker {str(name)!r}: give one of {', '.join(preset_names())}, "
            "a .yaml, .safetensors or .ckpt file, or FILE.py:CLASS"
        )

    @classmethod
    def name_for(cls, weights: WeightsFile, bare: bool) -> str:
        """The preset that runs these weights: the one in their record, unless another asks to."""
        recorded = weights.record["preset"]
        network = cls._named(recorded, weights.path).network
        for name in [] if bare else [recorded, *preset_names()]:
            if (preset := cls.find(name)).runs_fine_tuned and preset.network == network:
                return name
        return recorded

    @classmethod
    def _named(cls, name: Any, source: Path) -> "Preset":
        if name not in preset_names():
            raise InputError(f"{source} names the tracker {name!r}, which is not a preset")
        return cls.find(name)

    @classmethod
    def _read(cls, path: Path, weights_folder: Path) -> "Preset":
        try:
            content = parse_yaml(path.read_bytes())
            check_option("a preset", content, dict)
            content = upgraded(content)
            for key, empty in (("init_args", {}), ("wrappers", [])):
                if key in content and content[key] is None:  # every line under it is a comment
                    content[key] = empty
            base = cls._named(content.pop("extends"), path) if "extends" in content else None
            check_option("init_args", content.get("init_args", {}), dict)
            check_option("weights", content.get("weights"), str | None)
            if weights := content.get("weights"):
                only_shipped = (SHIPPED / weights).exists() and not (
                    weights_folder / weights
                ).exists()
                content["weights"] = (SHIPPED if only_shipped else weights_folder) / weights
            if base:
                init_args = base.init_args | content.get("init_args", {})
                content = vars(base) | content | {"init_args": init_args}
            known = inspect.signature(cls).parameters
            if unknown := [key for key in content if key not in known]:
                raise InputError(f"a preset has extends, {', '.join(known)}, but no {unknown[0]!r}")
            check_options(content, list(known.values()))
            return cls(**content)
        except (OSError, yaml.YAMLError, InputError) as error:
            raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None

    def bare(self) -> "Preset":
        """As training validates it: without the wrappers that fine-tuned weights run under."""
        if not self.runs_fine_tuned:
            return self
        own = inspect.signature(import_object(self.class_path)).parameters
        init_args = {name: value for name, value in self.init_args.items() if name in own}
        return replace(self, wrappers=[], init_args=init_args)

    @may_need_train_extra()
    def tracker(self, engine: Engine, /, seed: int = 0, **options: Any) -> Tracker:
        classes = [import_object(path) for path in (self.class_path, *self.wrappers)]
        parameters = [list(inspect.signature(item).parameters.values())[1:] for item in classes]
        arguments = self.init_args | options
        check_option("seed", seed, Whole)
        check_options(arguments, [parameter for group in parameters for parameter in group])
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
