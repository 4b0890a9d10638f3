"""What every format of labels shares: classes, and which boxes count."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from followspot.tracks.track import Track

UNNAMED = "target"
Size = tuple[int, int]  # a frame's width and height


class Classes(NamedTuple):
    """Targets of one name share a class. Sorted names give two videos the same numbers."""

    names: list[str]
    numbers: dict[int, int]  # by target

    @classmethod
    def of(cls, targets: Iterable[int], names: Mapping[int, str]) -> "Classes":
        labels = {target: names.get(target, UNNAMED) for target in targets}
        ordered = sorted(set(labels.values()))
        return cls(ordered, {target: ordered.index(label) for target, label in labels.items()})


def labelled(track: Track, size: Size) -> Track:
    """The rows that are not lost, cut to the frame, if a pixel of them is inside it."""
    records = track.records[~track.lost]
    boxes = records["box"]
    low, high = np.clip([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]], 0, size)
    records["box"] = np.hstack([low, high - low]).round(2)
    return Track(records[(high - low >= 1).all(1)], track.name)
