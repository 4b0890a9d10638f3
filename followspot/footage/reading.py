"""Decoding a file from one of its keyframes, with the index's frame numbers."""

import heapq
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain

import av
from av.container import InputContainer

from followspot.footage.container import has_timestamps, may_jump, packets_of
from followspot.footage.decoding import Decoded, decode
from followspot.footage.deinterlacing import deinterlaced
from followspot.footage.index import HIDDEN, REORDER, Index, Keyframe

RUN_UP = 16_384  # bytes before a keyframe, in which the demuxer finds where packets begin


def read_from(
    container: InputContainer, track: int, index: Index, which: int, wanted: int
) -> Generator[Decoded, None, None]:
    """The whole frames from keyframe `which` on, each with its number as its `pts`.

    Some that come well before frame `wanted` are left out. There is none if the seek fails.
    It closes the container.
    """
    with container:
        film = container.streams[track]
        assert isinstance(film, av.VideoStream)
        if which:
            keyframe, number = index.keyframes[which], index.keyframe_numbers[which]
            packets = _with_serials(_seek(container, film, keyframe), keyframe.serial)
        else:
            number, packets = 0, _with_serials(packets_of(container, film), 0)
        needed = number
        if index.knows_order and film.codec_context.name == "h264":
            needed = max(wanted - REORDER // 2, number)
            packets = _hurried(packets, film, index, needed)
        frames = _numbered(filter(None, decode(film, packets)), index, needed)
        yield from deinterlaced(decoded for decoded in frames if decoded.is_whole)


def _seek(
    container: InputContainer, film: av.VideoStream, keyframe: Keyframe
) -> Iterator[av.Packet]:
    stamps = [stamp for stamp in (keyframe.pts, keyframe.dts) if stamp is not None]
    by_bytes = may_jump(container) or not has_timestamps(container) or not stamps
    if by_bytes:
        container.seek(max(keyframe.position - RUN_UP, 0), unsupported_byte_offset=True)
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


def _hurried(
    packets: Iterator[av.Packet], film: av.VideoStream, index: Index, needed: int
) -> Iterator[av.Packet]:
    """Before frame `needed`, the decoder skips the frames from which no other is made."""
    for packet in packets:
        assert packet.pts is not None
        early = index.number_of(packet.pts) < needed
        film.codec_context.skip_frame = "NONREF" if early else "DEFAULT"
        yield packet
        if not early:
            break
    yield from packets


def _numbered(frames: Iterable[Decoded], index: Index, needed: int) -> Iterator[Decoded]:
    """The decoder's order holds, even against the file's timestamps.

    So from `needed` on, frames wait at a gap in the numbers until it is filled or must be damage.
    """
    expected = 0
    held: deque[Decoded] = deque()
    numbers: list[int] = []
    for decoded in chain(frames, [None]):
        if decoded:
            serial = decoded.frame.pts
            number = HIDDEN if serial is None else index.number_of(serial)
            if number < expected or number in numbers:
                continue
            held.append(decoded)
            heapq.heappush(numbers, number)
        while held and (numbers[0] <= max(expected, needed) or len(held) > REORDER or not decoded):
            number = held[0].frame.pts = heapq.heappop(numbers)
            expected = number + 1
            yield held.popleft()
