"""Finding a network's ONNX graphs: shipped, cached, or exported now."""

import io
import sys
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from followspot.storage import cache_folder, code_digest, replacing
from followspot.weights_file import SHIPPED, WeightsFile

if TYPE_CHECKING:
    from followspot.network import Network


def shipped_path(weights: WeightsFile, precision: str) -> Path:
    return SHIPPED / f"{weights.digest}-{precision}.onnx.zip"


def find_graphs(
    weights: WeightsFile, class_path: str, precision: str, build: Callable[[], "Network"]
) -> dict[str, bytes]:
    """`build` makes the network of class `class_path`, and is called only to export it."""
    name = f"{weights.digest}-{precision}-{code_digest([class_path])}.onnx.zip"
    cached = cache_folder() / name
    for path in (shipped_path(weights, precision), cached):
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return {Path(entry).stem: archive.read(entry) for entry in archive.namelist()}
    print(f"followspot: preparing {weights.path.name} for this CPU, once", file=sys.stderr)
    graphs = make_graphs(build(), precision)
    with suppress(OSError):  # a cache that cannot be written only costs time
        save_graphs(cached, graphs)
    return graphs


def make_graphs(network: "Network", precision: str) -> dict[str, bytes]:
    from followspot.engine.export import export_graphs, shrink

    models = export_graphs(network)
    if precision == "int8":
        from followspot.engine.quantize import quantize

        *_, last = models
        models[last] = quantize(models[last], network)
    return {name: shrink(model).SerializeToString() for name, model in models.items()}


def save_graphs(path: Path, graphs: dict[str, bytes]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, graph in graphs.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.onnx"), graph)
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getvalue())
