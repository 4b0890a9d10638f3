"""A training config's pairs, without a trainer."""

import json
from collections.abc import Iterable
from pathlib import Path

from jsonargparse import ArgumentParser
from torch.utils.data import Dataset

from datamodules.pairs import PairDataModule
from followspot.training.configs import read_config
from followspot.training.module import TrackerModule


def training_pairs(config: Path, root: Path, overrides: Iterable[str] = ()) -> Dataset:
    """`overrides` are options of `fit`."""
    parser = ArgumentParser()
    parser.add_argument("--model", type=TrackerModule)
    parser.add_argument("--data", type=PairDataModule)
    content = read_config(config)
    settings = [f"--{key}={json.dumps(content[key])}" for key in ("model", "data")]
    settings += [f"--data.root={root}", "--data.num_workers=0", *overrides]
    parts = parser.instantiate(parser.parse_args(settings))
    parts.data.setup("fit")
    return parts.data.pairs(parts.model.geometry, 0)
