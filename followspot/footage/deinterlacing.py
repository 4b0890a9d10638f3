"""One whole picture for each interlaced frame."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby

import av


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Each frame keeps its `pts`. An interlaced one is made with its two neighbours."""
    for (interlaced, *_), run in groupby(frames, _kind):
        yield from (_filtered if interlaced else iter)(run)


def _kind(frame: av.VideoFrame) -> tuple[bool, int, int, str]:
    return frame.interlaced_frame, frame.width, frame.height, frame.format.name


def _filtered(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    first, graph = next(frames), av.filter.Graph()
    source = graph.add_buffer(
        width=first.width, height=first.height, format=first.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, graph.add("bwdif", "send_frame"), graph.add("buffersink")).configure()
    stamps: deque[int | None] = deque()
    for frame in chain([first], frames, [None]):
        if frame is not None:
            stamps.append(frame.pts)
        graph.vpush(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                filtered = graph.vpull()
                filtered.pts = stamps.popleft()
                yield filtered
