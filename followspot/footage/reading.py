"""Decoding a file from one of its keyframes, with the index's frame numbers."""

import heapq
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain

import av
from av.container import InputContainer

from followspot.footage.container import decode, has_timestamps, is_whole, may_jump, packets_of
from followspot.footage.deinterlacing import deinterlaced
from followspot.footage.index import HIDDEN, REORDER, Index, Keyframe


def read_from(
    container: InputContainer, track: int, index: Index, which: int
) -> Generator[av.VideoFrame, None, None]:
    """The whole frames from keyframe `which` on, each with its number as its `pts`.

    There is none if the seek fails. It closes the container.
    """
    with container:
        film = container.streams[track]
        assert isinstance(film, av.VideoStream)
        if which:
            keyframe, number = index.keyframes[which], index.keyframe_numbers[which]
            packets = _with_serials(_seek(container, film, keyframe), keyframe.serial)
        else:
            number, packets = 0, _with_serials(packets_of(container, film), 0)
        frames = _numbered(filter(None, decode(film, packets)), index, number)
        yield from deinterlaced(filter(is_whole, frames))


def _seek(
    container: InputContainer, film: av.VideoStream, keyframe: Keyframe
) -> Iterator[av.Packet]:
    stamps = [stamp for stamp in (keyframe.pts, keyframe.dts) if stamp is not None]
    by_bytes = may_jump(container) or not has_timestamps(container) or not stamps
    if by_bytes:
        container.seek(keyframe.position, unsupported_byte_offset=True)
    else:
        container.seek(min(stamps), stream=film)
    packets = packets_of(container, film)
    for packet in packets:
        same_bytes = (packet.pos, packet.size) == (keyframe.position, keyframe.size)
        if same_bytes and (by_bytes or packet.pts == keyframe.pts):  # an edit list may repeat them
            yield from chain([packet], packets)
        elif (packet.pos or 0) > keyframe.position:
            return


def _with_serials(packets: Iterable[av.Packet], first: int) -> Iterator[av.Packet]:
    """A decoder hands a packet's `pts` on to its frame."""
    with suppress(av.FFmpegError):  # the index ends there too, and knows why
        for serial, packet in enumerate(packets, first):
            packet.pts = serial
            yield packet


def _numbered(
    frames: Iterable[av.VideoFrame], index: Index, expected: int
) -> Iterator[av.VideoFrame]:
    """The decoder's order holds, even against the file's timestamps.

    So at a gap in the numbers, frames wait until it is filled or proves to be damage.
    """
    held: deque[av.VideoFrame] = deque()
    numbers: list[int] = []
    for frame in chain(frames, [None]):
        if frame is not None:
            number = HIDDEN if frame.pts is None else index.number_of(frame.pts)
            if number < expected or number in numbers:
                continue
            held.append(frame)
            heapq.heappush(numbers, number)
        while held and (numbers[0] == expected or len(held) > REORDER or frame is None):
            ready = held.popleft()
            ready.pts = number = heapq.heappop(numbers)
            expected = number + 1
            yield ready
