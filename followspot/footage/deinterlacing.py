"""One whole picture for each interlaced frame."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby

import av
import av.filter

from followspot.footage.decoding import Decoded


def deinterlaced(frames: Iterable[Decoded]) -> Iterator[Decoded]:
    """Each frame keeps its `pts`. An interlaced one is made with its two neighbours."""
    for (interlaced, *_), run in groupby(frames, _kind):
        yield from (_filtered if interlaced else iter)(run)


def _kind(decoded: Decoded) -> tuple[bool, int, int, str]:
    frame = decoded.frame
    return frame.interlaced_frame, frame.width, frame.height, frame.format.name


def _filtered(frames: Iterator[Decoded]) -> Iterator[Decoded]:
    first, graph = next(frames), av.filter.Graph()
    _, width, height, pixels = _kind(first)
    source = graph.add_buffer(width=width, height=height, format=pixels, time_base=Fraction(1))
    graph.link_nodes(source, graph.add("bwdif", "send_frame"), graph.add("buffersink")).configure()
    inside: deque[Decoded] = deque()
    for decoded in chain([first], frames, [None]):
        if decoded:
            inside.append(decoded)
        graph.vpush(decoded.frame if decoded else None)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                filtered, original = graph.vpull(), inside.popleft()
                filtered.pts = original.frame.pts
                yield original._replace(frame=filtered, deinterlaced=True)
