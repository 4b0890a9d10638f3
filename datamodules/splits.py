"""What is held out of training: whole videos, or the ends of videos."""

import zlib
from dataclasses import replace

from followspot.datasets.sequence import Sequence


def hold_out(sequences: list[Sequence], most: int) -> list[Sequence]:
    """Every track of at most a tenth of the videos."""
    videos = _in_fixed_order(sequences)
    chosen = set(videos[: min(most, -(-len(videos) // 10))])
    return [sequence for sequence in sequences if sequence.video in chosen]


def split_ends(
    parts: list[list[Sequence]], most: int, share: float
) -> tuple[list[list[Sequence]], list[Sequence]]:
    """The parts without the last `share` of the frames of `most` videos, and those ends.

    A track stays whole if it would have no box to train on, or too few to be scored by.
    """
    chosen = set(_in_fixed_order([sequence for part in parts for sequence in part])[:most])
    starts, ends = [list(part) for part in parts], []
    for part in starts:
        for index, sequence in enumerate(part):
            cut, visible = round(len(sequence) * (1 - share)), sequence.visible
            if sequence.video in chosen and visible[:cut].any() and visible[cut:].sum() > 1:
                part[index] = _stretch(sequence, 0, cut)
                ends.append(_stretch(sequence, cut, len(sequence)))
    return starts, ends


def _in_fixed_order(sequences: list[Sequence]) -> list[str]:
    """The videos, shuffled by their names so that all runs agree."""
    return sorted({s.video for s in sequences}, key=lambda name: zlib.crc32(name.encode()))


def _stretch(sequence: Sequence, start: int, stop: int) -> Sequence:
    return replace(
        sequence,
        frames=[sequence.frames[index] for index in range(start, stop)],
        boxes=sequence.boxes[start:stop],
        corners=None if sequence.corners is None else sequence.corners[start:stop],
        masks={n - start: path for n, path in sequence.masks.items() if start <= n < stop},
    )
