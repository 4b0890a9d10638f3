"""Finding a network's ONNX graphs: shipped, cached, or exported now."""

import hashlib
import json
import sys
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.storage import cache_folder, code_digest, replacing

if TYPE_CHECKING:
    from followspot.networks.base import Network

INDEX = "index.json"


class OnnxGraph(NamedTuple):
    """A graph that lacks the tensors named in `weights`, so that any weights file can feed it."""

    model: bytes
    weights: list[str]


Graphs = dict[str, OnnxGraph]


def architecture(weights: WeightsFile, precision: str) -> str:
    """A name for the graphs that serve these weights, and all others of the same shape."""
    arguments = json.dumps(weights.record["arguments"], sort_keys=True)
    digest = hashlib.sha256(arguments.encode()).hexdigest()[:8]
    return f"{weights.record['preset']}-{digest}-{precision}"


def shipped_path(weights: WeightsFile, precision: str) -> Path:
    return SHIPPED / f"{architecture(weights, precision)}.graphs.zip"


def find_graphs(
    weights: WeightsFile, class_path: str, precision: str, build: Callable[[], "Network"]
) -> Graphs:
    """`build` makes the network of class `class_path`, and is called only to export it."""
    if (shipped := shipped_path(weights, precision)).exists():
        return read_graphs(shipped)
    name = f"{architecture(weights, precision)}-{code_digest([class_path])}"
    if precision == "int8":  # its ranges can depend on the weights
        name += f"-{weights.digest}"
    cached = cache_folder() / f"{name}.graphs.zip"
    with suppress(OSError, KeyError, zipfile.BadZipFile):
        return read_graphs(cached)
    network = build()
    print(f"followspot: preparing {weights.path.name} for this CPU, once", file=sys.stderr)
    graphs = make_graphs(network, precision)
    with suppress(OSError):  # a cache that cannot be written only costs time
        save_graphs(cached, graphs)
    return graphs


def make_graphs(network: "Network", precision: str) -> Graphs:
    from followspot.engine.export import export_graphs, without_weights

    models = export_graphs(network)
    if precision == "int8" and network.is_transformer:
        from followspot.engine.matrices import quantize_matrices

        models = {name: quantize_matrices(model) for name, model in models.items()}
    elif precision == "int8":
        from followspot.engine.quantize import quantize

        *_, last = models
        calibrated = quantize(models.pop(last), network)
        graphs = {name: without_weights(model, network) for name, model in models.items()}
        return graphs | {last: OnnxGraph(calibrated.SerializeToString(), [])}
    return {name: without_weights(model, network) for name, model in models.items()}


def read_graphs(path: Path) -> Graphs:
    with zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read(INDEX))
        return {name: OnnxGraph(archive.read(f"{name}.onnx"), index[name]) for name in index}


def save_graphs(path: Path, graphs: Graphs) -> None:
    files = {f"{name}.onnx": graph.model for name, graph in graphs.items()}
    files[INDEX] = json.dumps({name: graph.weights for name, graph in graphs.items()}).encode()
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
