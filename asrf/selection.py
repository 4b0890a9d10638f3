"""Which receptive field SRFB selects, as the same targets are shown smaller and larger."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor

from asrf.network import AsrfNetwork
from asrf.srfb import SRFB
from followspot.boxes import Box
from followspot.datasets.sequence import Sequence
from followspot.networks.base import Network
from followspot.tracking.target import Target

FIELDS = ("1x1", "3x3", "5x5")
PERCENTS = (50, 70, 100, 140, 200)  # of the size that a tracker gives the target in its crop
MOST_TARGETS = 16


def first_sightings(sequences: list[Sequence]) -> Iterator[tuple[np.ndarray, Box]]:
    for sequence in sequences[:MOST_TARGETS]:
        first = int(sequence.visible.argmax())
        (frame,) = sequence.images([first])
        yield frame, Box(*sequence.boxes[first])


@torch.no_grad()
def selection_by_channel(
    network: Network, sightings: Iterable[tuple[np.ndarray, Box]]
) -> np.ndarray:
    """(FIELDS, PERCENTS, channels): equation 7's weights, averaged over frames and their boxes."""
    device, weights = next(network.parameters()).device, []
    for frame, box in sightings:
        target = Target(frame, box, network.geometry)
        crops = np.stack([target.search(frame, target.zoom * p / 100) for p in PERCENTS])
        selection = _selection(network, torch.from_numpy(crops).to(device))
        weights.append(selection.cpu().double().numpy())
    return np.mean(weights, 0)


def _selection(network: Network, search: Tensor) -> Tensor:
    """Where the exemplar selects for both crops, it is the middle of `search`."""
    if isinstance(network, AsrfNetwork) and network.shared_selection:
        margin = (network.geometry.search_size - network.geometry.exemplar_size) // 2
        _, (selection,) = network.embed_exemplar(search[:, margin:-margin, margin:-margin])
        return selection
    backbone, srfb = network.get_submodule("backbone"), network.get_submodule("srfb")
    assert isinstance(srfb, SRFB)
    return srfb.selection(srfb.fields(backbone(search)))


def mean_selection(weights: np.ndarray) -> dict[str, float]:
    """Means over the channels, in which opposite choices cancel; and `srfb/shift`, in which they
    do not: the weight that a channel moves between fields from the smallest size to the largest.
    """
    means = {
        f"srfb/{field}_at_{percent}": weight
        for field, row in zip(FIELDS, weights.mean(2).tolist(), strict=True)
        for percent, weight in zip(PERCENTS, row, strict=True)
    }
    smallest, largest = weights[:, 0], weights[:, -1]
    changes = np.abs(largest - smallest)
    return means | {"srfb/shift": float(changes.sum(0).mean()) / 2}
