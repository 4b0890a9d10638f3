"""Put trained weights into the package as a preset's own, with ONNX graphs if asked."""

import argparse
from pathlib import Path

from followspot.engine.graphs import make_graphs, save_graphs, shipped_path
from followspot.presets import Preset
from followspot.weights_file import SHIPPED, WeightsFile, save_weights


def main(source: Path, graphs: bool) -> None:
    trained = WeightsFile.open(source)
    preset = Preset.find(trained.record["preset"])
    path = SHIPPED / f"{trained.record['preset']}.safetensors"
    if path.exists():
        shipped_path(WeightsFile.open(path), preset.precision).unlink(missing_ok=True)
    save_weights(path, trained.record, trained.state())
    if graphs:
        weights = WeightsFile.open(path)
        made = make_graphs(preset.build_network(weights), preset.precision)
        save_graphs(shipped_path(weights, preset.precision), made)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a run's weights.safetensors or checkpoint")
    parser.add_argument(
        "--graphs", action="store_true", help="so that a first start needs no torch"
    )
    main(**vars(parser.parse_args()))
