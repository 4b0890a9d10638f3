"""Which sequences a weights file was trained on, by the names in its record."""

from functools import cache

from followspot.datasets.benchmark import catalogue
from followspot.datasets.sequence import Sequence
from followspot.datasets.uav123 import video_of


@cache
def _vot_names() -> set[str]:
    return {name for names in catalogue()["vot"].values() for name in names}


def recorded_name(sequence: Sequence) -> str:
    """VOT's names are everyday words, so a user's `bag` is told from its `bag`."""
    is_namesake = sequence.kind == "own" and sequence.name in _vot_names()
    return f"own/{sequence.name}" if is_namesake else sequence.name


def was_trained_on(sequence: Sequence, names: list[str]) -> bool:
    """UAV123's videos count also as `uav123_NAME`, whichever part of them was used."""
    if sequence.kind == "uav123":
        return sequence.video in {video_of(name.removeprefix("uav123_")) for name in names}
    return recorded_name(sequence) in names
