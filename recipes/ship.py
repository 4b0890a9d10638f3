"""Put trained weights into the package as a preset's own, with ONNX graphs if asked."""

import argparse
from pathlib import Path

from followspot.engine.graphs import make_graphs, save_graphs, shipped_path
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.presets.preset import Preset


def ship_graphs(preset: Preset, weights: WeightsFile) -> None:
    network = preset.build_network(weights)
    for precision in {"fp32", preset.precision}:
        save_graphs(shipped_path(weights, precision), make_graphs(network, precision))


def remove_unused_graphs() -> None:
    files = map(WeightsFile.open, SHIPPED.glob("*.safetensors"))
    used = {shipped_path(file, precision) for file in files for precision in ("fp32", "int8")}
    for path in set(SHIPPED.glob("*.graphs.zip")) - used:
        path.unlink()


def main(source: Path, name: str, graphs: bool) -> None:
    preset, trained = Preset.find(name), WeightsFile.open(source)
    preset.check_fits(trained)
    trained.save_as(path := SHIPPED / f"{name}.safetensors")
    if graphs:
        ship_graphs(preset, WeightsFile.open(path))
        remove_unused_graphs()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a run's weights.safetensors or checkpoint")
    parser.add_argument("name", help="the preset that gets them")
    parser.add_argument(
        "--graphs", action="store_true", help="needed only after a change to the network's code"
    )
    main(**vars(parser.parse_args()))
