"""Weights files (safetensors, fp16) and the same record inside Lightning checkpoints.

A file names a preset and plain arguments, never a class, so opening one runs none of its code.
"""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from followspot.errors import InputError
from followspot.storage import replacing
from followspot.tracking.crops import CropGeometry

if TYPE_CHECKING:
    from torch import Tensor

    from followspot.networks.base import Network

FORMAT_VERSION = 2
RECORD_KEY = "followspot"
SHIPPED = Path(__file__).parents[1] / "weights"
SUFFIXES = (".safetensors", ".ckpt")


def describe(network: "Network", trained_on: list[str]) -> dict[str, Any]:
    """The record that is stored beside a network's tensors."""
    return {
        "format_version": FORMAT_VERSION,
        "preset": network.preset,
        "arguments": network.arguments,
        "geometry": asdict(network.geometry),
        "trained_on": trained_on,
        "calibration": network.calibration,
    }


def _from_version_1(record: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no calibration, and left asrf-lite's cells and narrow crop to the code."""
    geometry = {**record["geometry"]}
    if record["preset"] == "asrf-lite":
        geometry |= {"narrow_size": geometry["search_size"] - 64, "stride": 16}
    return record | {"format_version": 2, "geometry": geometry, "calibration": {}}


def save_weights(path: Path, record: dict[str, Any], state: dict[str, "Tensor"]) -> None:
    arrays = {name: _as_array(tensor) for name, tensor in state.items()}
    _save_arrays(path, record, arrays)


def _as_array(tensor: "Tensor") -> np.ndarray:
    return (tensor.float() if tensor.is_floating_point() else tensor).numpy(force=True)


def _save_arrays(path: Path, record: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Stores fp16, except for a tensor whose values fp16 cannot hold."""

    def compact(array: np.ndarray) -> np.ndarray:
        fits = array.dtype.kind == "f" and (np.abs(array) <= np.finfo(np.float16).max).all()
        return array.astype(np.float16 if fits else array.dtype, order="C")

    tensors = {name: compact(array) for name, array in arrays.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(safetensors.numpy.save(tensors, {RECORD_KEY: json.dumps(record)}))


@dataclass(frozen=True)
class WeightsFile:
    path: Path
    record: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "WeightsFile":
        """Reads the record alone. A .safetensors file needs no torch."""
        if not path.is_file():
            raise InputError(f"the weights file {path} does not exist")
        record = read_checkpoint(path).get(RECORD_KEY) if path.suffix == ".ckpt" else _header(path)
        if not isinstance(record, dict) or not isinstance(record.get("format_version"), int):
            raise InputError(f"{path} was not written by followspot")
        if record["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {record['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}: upgrade followspot"
            )
        if missing := {"preset", "arguments", "geometry", "trained_on"} - set(record):
            raise InputError(f"{path} is damaged: its record has no {min(missing)}")
        try:
            return cls(path, _from_version_1(record) if record["format_version"] == 1 else record)
        except (KeyError, TypeError):
            raise InputError(f"{path} is damaged: its record's geometry is wrong") from None

    @cached_property
    def digest(self) -> str:
        return file_digest(self.path)

    @property
    def geometry(self) -> CropGeometry:
        try:
            return CropGeometry(**self.record["geometry"])
        except TypeError:
            raise InputError(f"{self.path} is damaged: its record's geometry is wrong") from None

    @property
    def calibration(self) -> dict[str, float]:
        try:
            return {key: float(value) for key, value in (self.record["calibration"] or {}).items()}
        except (KeyError, AttributeError, TypeError, ValueError):
            raise InputError(f"{self.path} is damaged: its record's calibration is wrong") from None

    def state(self) -> dict[str, "Tensor"]:
        if self.path.suffix != ".ckpt":
            from safetensors.torch import load_file

            return load_file(self.path)
        state = read_checkpoint(self.path)["state_dict"].items()
        return {k.removeprefix("network."): v for k, v in state if k.startswith("network.")}

    def arrays(self) -> dict[str, np.ndarray]:
        """The same tensors, which from a .safetensors file needs no torch."""
        if self.path.suffix == ".ckpt":
            return {name: _as_array(tensor) for name, tensor in self.state().items()}
        return safetensors.numpy.load_file(self.path)

    def save_as(self, path: Path, **changes: Any) -> None:
        """A weights file of the same tensors, with these changes to the record."""
        _save_arrays(path, self.record | changes, self.arrays())

    def load_into(self, network: "Network", may_add_layers: bool = False) -> None:
        network.calibration = self.calibration
        state = network.with_added_layers(self.state()) if may_add_layers else self.state()
        try:
            network.load_state_dict(state)
        except RuntimeError:
            raise InputError(
                f"{self.path} holds {self.record['preset']} with {self.record['arguments']}, "
                f"which does not fit {network.preset} with {network.arguments}"
            ) from None


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def read_checkpoint(path: Path) -> dict[str, Any]:
    """A PyTorch file's tensors and plain values. Anything else in it is refused."""
    import torch

    try:
        content = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # torch raises a dozen kinds for a damaged file
        raise InputError(f"{path} is damaged, or holds more than tensors and values") from None
    return content if isinstance(content, dict) else {}


def _header(path: Path) -> Any:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return json.loads((file.metadata() or {}).get(RECORD_KEY, "null"))
    except (safetensors.SafetensorError, OSError, ValueError) as error:
        raise InputError(f"cannot read {path} as weights: {error}") from None
