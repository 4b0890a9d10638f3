"""Put trained weights into the package as a preset's own, with ONNX graphs if asked."""

import argparse
from pathlib import Path

from followspot.engine.graphs import make_graphs, save_graphs, shipped_path
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.presets.preset import Preset


def main(source: Path, graphs: bool) -> None:
    trained = WeightsFile.open(source)
    name = trained.record["preset"]
    preset, path = Preset.find(name), SHIPPED / f"{name}.safetensors"
    trained.save_as(path)
    if graphs:
        weights = WeightsFile.open(path)
        network = preset.build_network(weights)
        made = {each: make_graphs(network, each) for each in {"fp32", preset.precision}}
        for old in SHIPPED.glob(f"{name}-????????-*.graphs.zip"):
            old.unlink()
        for precision, content in made.items():
            save_graphs(shipped_path(weights, precision), content)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a run's weights.safetensors or checkpoint")
    parser.add_argument(
        "--graphs", action="store_true", help="needed only after a change to the network's code"
    )
    main(**vars(parser.parse_args()))
