"""Opening a file or a stream with FFmpeg, and choosing its film."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from followspot.errors import InputError
from followspot.footage.source import DEFAULT_RATE
from followspot.tracking.frames import check_size

NOT_FILM = Disposition.attached_pic | Disposition.timed_thumbnails
GLANCE = 60  # packets, in which a film shows more than one picture
HIGHEST_PLAIN_RATE = 240  # above it, FFmpeg's guess is often just the unit of the timestamps


def open_file(path: str, label: str) -> InputContainer:
    """`path` is absolute, so it is never taken for a protocol, as "take:1.mp4" would be."""
    try:
        return av.open(path)
    except av.FFmpegError as error:
        raise InputError(f"cannot open {label} as a video: {error.strerror}") from None


def films(container: InputContainer, label: str) -> list[av.VideoStream]:
    """The video tracks that are no cover pictures, with the default one first."""
    tracks = [s for s in container.streams.video if s.codec_context]
    tracks = [s for s in tracks if not s.disposition & NOT_FILM]
    if not tracks:
        raise InputError(f"{label} has no video stream that can be decoded")
    for track in tracks:
        check_size(track.codec_context.width, track.codec_context.height, label)
    return sorted(tracks, key=lambda track: not track.disposition & Disposition.default)


def first_moving(container: InputContainer, tracks: list[av.VideoStream]) -> av.VideoStream:
    """The first track that is no still. Where there is a choice, it uses up packets."""
    counts: Counter[int] = Counter()
    if len(tracks) > 1:
        with suppress(av.FFmpegError):
            packets = islice(container.demux(tuple(tracks)), GLANCE * len(tracks))
            counts.update(packet.stream_index for packet in packets if packet.size)
    return next(
        (t for t in tracks if counts[t.index] > max(counts.values(), default=0) / 10), tracks[0]
    )


def has_timestamps(container: InputContainer) -> bool:
    raw = container.format.flags & av.format.Flags.no_timestamps.value
    return not raw and not container.format.name.endswith(("_pipe", "mjpeg", "mpjpeg"))


def may_jump(container: InputContainer) -> bool:
    """Whether the format's clock may start again, as where recordings are joined."""
    return bool(container.format.flags & av.format.Flags.ts_discont.value)


def is_matroska(container: InputContainer) -> bool:
    """Its other tracks are always read, as they help to tell where it is broken."""
    return "matroska" in container.format.name


def frame_rate(film: av.VideoStream) -> Fraction:
    rate = film.guessed_rate
    if not rate or rate > HIGHEST_PLAIN_RATE:
        rate = film.average_rate or rate
    return Fraction(rate.numerator, rate.denominator) if rate else DEFAULT_RATE


def packets_of(container: InputContainer, track: av.stream.Stream) -> Iterator[av.Packet]:
    for other in container.streams:
        if other.index != track.index and not is_matroska(container):
            other.discard = Discard.all
    return (packet for packet in container.demux(track) if packet.size)
