"""Building a tracker from a preset, a YAML file or a weights file."""

import importlib
import inspect
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from followspot.engine import Engine
from followspot.errors import InputError
from followspot.tracker import Tracker
from followspot.weights_file import SHIPPED, SUFFIXES, WeightsFile

if TYPE_CHECKING:
    from followspot.network import Network

DEFAULT = "asrf-lite"
_PACKAGE = Path(__file__).parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def preset_names() -> list[str]:
    return sorted(path.stem for path in (CONF / "trackers").glob("*.yaml"))


def import_class(class_path: str) -> Any:
    module, _, name = class_path.rpartition(".")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import {class_path}: {error}") from None


@dataclass(frozen=True)
class Preset:
    """The content of a file in conf/trackers."""

    class_path: str
    network: str
    weights: Path | None = None
    precision: str = "fp32"
    init_args: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def find(cls, name: str | os.PathLike) -> "Preset":
        path = Path(name)
        if str(name) in preset_names():
            return cls._read(CONF / "trackers" / f"{name}.yaml", SHIPPED)
        if path.suffix in (".yaml", ".yml"):
            return cls._read(path, path.parent)
        if path.suffix in SUFFIXES:
            preset = WeightsFile.open(path).record.get("preset")
            if preset not in preset_names():
                raise InputError(f"{path} is for the tracker {preset!r}, which is not a preset")
            return replace(cls.find(preset), weights=path)
        raise InputError(
            f"unknown tracker {str(name)!r}: give one of {', '.join(preset_names())}, "
            "or a .yaml, .safetensors or .ckpt file"
        )

    @classmethod
    def _read(cls, path: Path, weights_folder: Path) -> "Preset":
        try:
            preset = cls(**yaml.safe_load(path.read_bytes()))
        except (OSError, yaml.YAMLError, TypeError) as error:
            raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None
        if preset.weights is None:
            return preset
        beside, shipped = weights_folder / preset.weights, SHIPPED / preset.weights
        return replace(preset, weights=shipped if shipped.exists() > beside.exists() else beside)

    def tracker(self, engine: Engine, **options: Any) -> Tracker:
        tracker_class = import_class(self.class_path)
        known = list(inspect.signature(tracker_class).parameters)[1:]
        arguments = self.init_args | options
        if unknown := sorted(set(arguments) - set(known)):
            raise InputError(f"unknown option {unknown[0]!r}: this tracker has {', '.join(known)}")
        return tracker_class(engine, **arguments)

    def build_network(self, weights: WeightsFile) -> "Network":
        try:
            network: Network = import_class(self.network)(**weights.record["arguments"])
        except TypeError:
            raise InputError(f"{weights.path} holds {weights.record['preset']} weights") from None
        weights.load_into(network)
        return network.eval()


def load(
    name: str | os.PathLike | None = None,
    *,
    weights: str | os.PathLike | None = None,
    device: str = "cpu",
    backend: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Tracker:
    """A tracker from a preset's name, a YAML file, a weights file or a checkpoint.

    Args:
        weights: A file to use in place of the preset's own.
        device: A PyTorch device.
        backend: "onnx", the default on a CPU, or "torch".
        precision: "fp32" or, on the onnx back end, "int8". The preset has the default.
        threads: CPU threads for the network.
        seed: For trackers that draw random numbers.
        options: Values that replace the preset's `init_args`.
    """
    preset = Preset.find(name or DEFAULT)
    path = Path(weights) if weights else preset.weights
    if path is None:
        raise InputError(
            f"no weights ship for {name}: train them with `followspot fit` "
            "and name the run's weights.safetensors as the tracker"
        )
    file = WeightsFile.open(path)
    backend = backend or ("onnx" if device == "cpu" else "torch")
    precision = precision or (preset.precision if backend == "onnx" else "fp32")
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    engine: Engine
    if backend == "onnx" and device == "cpu" and precision in ("fp32", "int8"):
        from followspot.engine.graphs import find_graphs
        from followspot.engine.runtime import OnnxEngine

        graphs = find_graphs(file, preset.network, precision, lambda: preset.build_network(file))
        engine = OnnxEngine(graphs, file.geometry, threads or min(2, os.cpu_count() or 1))
    elif backend == "torch" and precision == "fp32":
        import torch

        from followspot.engine.pytorch import TorchEngine, checked_device

        if threads:
            torch.set_num_threads(threads)
        engine = TorchEngine(preset.build_network(file).to(checked_device(device)))
    else:
        raise InputError(
            f"cannot run back end {backend!r} on {device!r} in {precision!r}: "
            "onnx runs on the cpu in fp32 or int8, and torch on any device in fp32"
        )
    return preset.tracker(engine, **options)
