"""From packets to frames."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import av

from followspot.tracking.cores import available_cores

MOST_THREADS = 8  # each holds frames


class Decoded(NamedTuple):
    frame: av.VideoFrame
    aspect: float = 1.0  # how many times as wide as high its pixels are
    deinterlaced: bool = False  # then it depends on its neighbours

    @property
    def number(self) -> int:
        """Of a frame that has been numbered by a file's index."""
        assert self.frame.pts is not None
        return self.frame.pts

    @property
    def is_whole(self) -> bool:
        """False if the decoder had to make up some of the picture."""
        return not (self.frame.is_corrupt or self.frame.decode_error_flags)

    @property
    def square_size(self) -> tuple[int, int]:
        return max(round(self.frame.width * self.aspect), 1), self.frame.height


def decode(
    film: av.VideoStream, packets: Iterable[av.Packet], live: bool = False
) -> Iterator[Decoded | None]:
    """The frames in showing order, with None where a packet was refused."""
    decoder = film.codec_context
    decoder.thread_type = "SLICE" if live else "AUTO"  # frame threads would add delay
    decoder.thread_count = min(available_cores() + 1, MOST_THREADS)
    # The container's shape of a pixel overrules the codec's, which may change at a keyframe.
    aspect = float(film.sample_aspect_ratio or 1)
    overruled = not math.isclose(aspect, float(decoder.sample_aspect_ratio or 1), rel_tol=1e-3)
    for packet in chain(packets, [None]):
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            yield None
            continue
        for frame in frames:
            if frame.key_frame and not overruled:
                aspect = float(decoder.sample_aspect_ratio or 1)
            yield Decoded(frame, aspect)
