"""`followspot.load`: a preset, its weights and an engine, put together."""

import os
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from followspot.engine import Engine
from followspot.errors import InputError, may_need_train_extra
from followspot.networks.weights_file import (
    WeightsFile,
    describe,
    file_digest,
    read_checkpoint,
    save_weights,
)
from followspot.presets.preset import DEFAULT, Preset, import_object
from followspot.storage import cache_folder, code_digest
from followspot.tracking.cores import available_cores
from followspot.tracking.group import Group
from followspot.tracking.tracker import Tracker


def load(name: str | os.PathLike | None = None, **options: Any) -> Tracker:
    """A tracker from a preset's name, a YAML file, a weights file or a checkpoint.

    Keyword Args:
        weights: A file to use in place of the preset's own.
        device: A PyTorch device.
        backend: "onnx", the default on a CPU, or "torch".
        precision: "fp32" or, on the onnx back end, "int8". The preset has the default.
        threads: CPU threads for the network. The default is the preset's, or PyTorch's own.
        seed: For trackers that draw random numbers.

    Any other option replaces one of the preset's `init_args`.
    """
    return _maker(name, **options)()


def load_group(name: str | os.PathLike | None = None, **options: Any) -> Group:
    """Trackers for several targets of one video. The arguments are `load`'s."""
    make = _maker(name, **options)
    make()  # a bad option fails now
    return Group(make, available_cores() if options.get("threads") is None else 1)


@may_need_train_extra()
def _maker(
    name: str | os.PathLike | None,
    *,
    weights: str | os.PathLike | None = None,
    device: str = "cpu",
    backend: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    **options: Any,
) -> Callable[[], Tracker]:
    """Makes trackers that share one engine."""
    preset, file = resolve(name, weights)
    engine = _engine(preset, file, device, backend, precision, threads)
    return partial(preset.tracker, engine, **options)


def files_of(name: str, weights: str | None) -> list[Path]:
    """What `load` reads."""
    return [Path(path) for path in (name, weights, Preset.find(name).weights) if path]


def identify(name: str, **options: Any) -> tuple[dict[str, Any], list[str]]:
    """All that the results of `load(name, **options)` depend on, and what it was trained on."""
    preset, file = resolve(name, options.pop("weights", None))
    code = code_digest([preset.class_path, preset.network, *preset.wrappers])
    identity = asdict(preset) | {"weights": file.digest, "options": options, "code": code}
    return identity, file.record["trained_on"]


def resolve(
    name: str | os.PathLike | None, weights: str | os.PathLike | None
) -> tuple[Preset, WeightsFile]:
    preset = Preset.find(name or DEFAULT)
    path = Path(weights) if weights else preset.weights
    if path is None:
        raise InputError(f"{name} names no weights")
    if path.suffix == ".pth" and preset.importer and path.is_file():
        path = _imported(path, preset.importer)
    file = WeightsFile.open(path)
    preset.check_fits(file)
    return preset, file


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
    device: str,
    backend: str | None,
    precision: str | None,
    threads: int | None,
) -> Engine:
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise InputError(f"threads must be a whole number from 1, not {threads!r}")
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
