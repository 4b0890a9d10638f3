"""`followspot.load`: a preset, its weights and an engine, put together."""

import os
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from followspot.engine import Engine
from followspot.errors import InputError, may_need_train_extra
from followspot.networks.weights_file import (
    SUFFIXES,
    WeightsFile,
    describe,
    file_digest,
    read_checkpoint,
    save_weights,
)
from followspot.presets.own_class import OwnClass
from followspot.presets.preset import DEFAULT, Preset, import_object
from followspot.storage import cache_folder, code_digest
from followspot.tracking.cores import available_cores
from followspot.tracking.group import Group
from followspot.tracking.options import Count, check_option
from followspot.tracking.tracker import Tracker

ENGINE_OPTIONS = ("device", "backend", "precision", "threads")


class Choice(NamedTuple):
    preset: Preset
    weights: WeightsFile
    chosen: str | None  # the preset's name, where a weights file chose it


def load(name: str | os.PathLike | None = None, **options: Any) -> Tracker:
    """A tracker from a preset's name, a YAML file, a weights file, a checkpoint or "file.py:Class".

    Keyword Args:
        weights: A file to use in place of the preset's own.
        device: A PyTorch device.
        backend: "onnx", the default on a CPU, or "torch".
        precision: "fp32" or, on the onnx back end, "int8". The preset has the default.
        threads: CPU threads for the network. The default is the preset's, or PyTorch's own.
        seed: For trackers that draw random numbers.
        bare: Run a weights file as training validated it, not under `hybrid` or `precise`.

    Any other option replaces one of the preset's `init_args`.
    """
    return tracker_maker(name, **options)()


def load_group(name: str | os.PathLike | None = None, **options: Any) -> Group:
    """Trackers for several targets of one video. The arguments are `load`'s."""
    make = tracker_maker(name, **options)
    make()  # a bad option fails now
    return Group(make, available_cores() if options.get("threads") is None else 1)


@may_need_train_extra()
def tracker_maker(
    name: str | os.PathLike | None, quiet: bool = False, **options: Any
) -> Callable[[], Tracker]:
    """Makes trackers that share one engine. Unless `quiet`, says what runs a weights file."""
    if own := OwnClass.parse(name):
        return own.maker(**options)
    choice = resolve(name, options.pop("weights", None), options.pop("bare", False))
    engine_options = {key: options.pop(key) for key in ENGINE_OPTIONS if key in options}
    engine = _engine(choice.preset, choice.weights, **engine_options)
    if choice.chosen and not quiet:
        print(f"followspot: running {name} under {choice.chosen}", file=sys.stderr)
    return partial(choice.preset.tracker, engine, **options)


def files_of(name: str, weights: str | None) -> list[Path]:
    """What `load` reads."""
    if own := OwnClass.parse(name):
        paths: tuple[object, ...] = own.file, weights
    else:
        paths = name, weights or (None if _is_weights(name) else Preset.find(name).weights)
    return [Path(str(path)) for path in paths if path]


def identify(name: str, /, **options: Any) -> tuple[dict[str, Any], list[str]]:
    """All that the results of `load(name, **options)` depend on, and what it was trained on."""
    if own := OwnClass.parse(name):
        return own.identity(options) | {"options": options, "code": code_digest([])}, []
    preset, file, _ = resolve(name, options.pop("weights", None), options.get("bare", False))
    code = code_digest([preset.class_path, preset.network, *preset.wrappers])
    identity = asdict(preset) | {"weights": file.digest, "options": options, "code": code}
    return identity, file.record["trained_on"]


def resolve(
    name: str | os.PathLike | None, weights: str | os.PathLike | None = None, bare: bool = False
) -> Choice:
    check_option("weights", weights, str | None)
    check_option("bare", bare, bool)
    given = WeightsFile.open(Path(name)) if name and _is_weights(name) else None
    chosen = Preset.name_for(given, bare) if given else None
    preset = Preset.find(chosen or name or DEFAULT)
    file = given if given and not weights else _open_weights(preset, weights, name)
    return Choice(preset.bare() if bare else preset, file, None if bare else chosen)


def _is_weights(name: str | os.PathLike) -> bool:
    return Path(name).suffix in SUFFIXES


def _open_weights(preset: Preset, weights: str | os.PathLike | None, name: object) -> WeightsFile:
    path = Path(weights) if weights else preset.weights
    if path is None:
        raise InputError(f"{name} names no weights")
    if path.suffix == ".pth" and preset.importer and path.is_file():
        path = _imported(path, preset.importer)
    file = WeightsFile.open(path)
    preset.check_fits(file)
    return file


def _imported(path: Path, importer: str) -> Path:
    """Another project's checkpoint as a weights file in the cache."""
    converted = (
        cache_folder() / f"{file_digest(path)}-{importer}-{code_digest([importer])}.safetensors"
    )
    if not converted.exists():
        try:
            network = import_object(importer)(read_checkpoint(path))
        except (KeyError, RuntimeError, TypeError):
            raise InputError(f"{path} does not have the layers that {importer} expects") from None
        save_weights(converted, describe(network, []), network.state_dict())
    return converted


def _engine(
    preset: Preset,
    file: WeightsFile,
    device: str = "cpu",
    backend: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
) -> Engine:
    check_option("threads", threads, Count | None)
    backend = backend or ("onnx" if device == "cpu" else "torch")
    precision = precision or (preset.precision if backend == "onnx" else "fp32")
    build = partial(_network, preset, file, threads)
    if backend == "onnx" and device == "cpu" and precision in ("fp32", "int8"):
        from followspot.engine.graphs import find_graphs
        from followspot.engine.runtime import OnnxEngine

        graphs = find_graphs(file, preset.network, precision, build)
        return OnnxEngine(graphs, file, threads or min(preset.threads, available_cores()), build)
    if backend == "torch" and precision == "fp32":
        from followspot.engine.pytorch import TorchEngine, checked_device

        return TorchEngine(build().to(checked_device(device)))
    raise InputError(
        f"cannot run back end {backend!r} on {device!r} in {precision!r}: "
        "onnx runs on the cpu in fp32 or int8, and torch on any device in fp32"
    )


def _network(preset: Preset, file: WeightsFile, threads: int | None) -> Any:
    import torch

    if threads or torch.get_num_threads() > available_cores():  # it overlooks a container's limit
        torch.set_num_threads(threads or available_cores())
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
        return preset.build_network(file)
