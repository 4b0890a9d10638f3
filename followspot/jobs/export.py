"""A tracker's ONNX graphs, their description and a script that tracks with them."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx

from followspot.engine.export import with_weights
from followspot.engine.graphs import find_graphs
from followspot.errors import InputError
from followspot.presets.loading import resolve
from followspot.presets.own_class import OwnClass
from followspot.storage import replacing, write_text

SCRIPT = Path(__file__).with_name("track_onnx.py")
CROPPING = (
    "Crops are RGB, uint8 and channels last; the graphs normalise them. For a target of w x h "
    "frame pixels, let m = (w + h) / 2 and zoom = context_size / sqrt((w + m)(h + m)). A crop of "
    "side S around the centre c shows the frame's point p at S / 2 + zoom (p - c), sampled "
    "bilinearly, where pixel (0, 0) covers [0, 1) x [0, 1). What lies outside the frame is the "
    "first frame's mean colour."
)


def write_bundle(name: str, precision: str, folder: Path) -> list[Path]:
    if OwnClass.parse(name):
        raise InputError(f"{name} is a class, and only followspot's networks can be exported")
    preset, file, _ = resolve(name, bare=True)
    network = preset.build_network(file)
    description: dict[str, Any] = {
        "network": file.record["preset"],
        "precision": precision,
        "geometry": asdict(file.geometry),
        "preprocessing": network.cropping or CROPPING,
        "usage": network.usage,
        "tracker_settings": preset.init_args,
        "graphs": {},
    }
    paths, arrays = [], file.arrays()
    for title, graph in find_graphs(file, preset.network, precision, lambda: network).items():
        paths.append(folder / f"{title}.onnx")
        model = with_weights(graph, arrays)
        with replacing(paths[-1]) as scratch:
            scratch.write_bytes(model.SerializeToString())
        ends = model.graph
        description["graphs"][paths[-1].name] = {
            side: {tensor.name: _describe(tensor, network.meanings) for tensor in tensors}
            for side, tensors in (("inputs", ends.input), ("outputs", ends.output))
        }
    write_text(folder / "model.json", json.dumps(description, indent=1, default=str) + "\n")
    paths.append(folder / "model.json")
    if "boxes" in description["graphs"].get("match.onnx", {}).get("outputs", ()):
        paths += _copy_script(folder / SCRIPT.name)
    return paths


def _copy_script(path: Path) -> list[Path]:
    """It serves networks with a box head. A copy that the user may have edited stays."""
    source = SCRIPT.read_text(encoding="utf-8")
    if path.exists() and path.read_text(encoding="utf-8", errors="replace") != source:
        print(f"Kept {path}, which differs: delete it to get a new one", file=sys.stderr)
        return []
    write_text(path, source)
    return [path]


def _describe(tensor: onnx.ValueInfoProto, meanings: dict[str, str]) -> dict[str, Any]:
    kind = tensor.type.tensor_type
    return {
        "shape": [side.dim_value for side in kind.shape.dim],
        "type": onnx.helper.tensor_dtype_to_np_dtype(kind.elem_type).name,
        "meaning": meanings.get(
            tensor.name, "Passed unchanged from one graph to another, by name."
        ),
    }
