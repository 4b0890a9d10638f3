"""A video file, read in any order."""

import re
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from followspot.errors import InputError
from followspot.footage.container import (
    films,
    first_moving,
    frame_rate,
    has_timestamps,
    may_jump,
    open_file,
)
from followspot.footage.decoding import Decoded
from followspot.footage.index import Index
from followspot.footage.pictures import Converter, deep_values, detached, is_deep
from followspot.footage.reading import read_from
from followspot.footage.scrubbing import Scrubber
from followspot.footage.source import BEGINNING, TOLERANCE, Footage, Frame, Moment, Sound
from followspot.tracking.frames import LazyImage
from followspot.tracking.levels import SAMPLES, Levels

SLACK = 1.0  # seconds by which sound may outlast the frames
HELD_BYTES = 400_000_000  # of decoded frames, to go backwards or to scrub
MOST_HELD = 600  # frames, however small


class Video(Footage):
    """`fps` takes the place of the file's own clock."""

    seekable = True

    def __init__(self, path: Path, fps: Fraction | None = None) -> None:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        self.path, self.location, self.fps = path, str(path.absolute()), fps
        with ExitStack() as on_failure:
            container = on_failure.enter_context(self._open())
            tracks = films(container, str(path))
            film = first_moving(container, tracks)
            if len(tracks) > 1:
                container, used = self._open(), container
                film = container.streams.video[used.streams.video.index(film)]
                used.close()
            on_failure.pop_all()
        super().__init__(str(path), fps or frame_rate(film))
        self.track, self.expected_length = film.index, film.frames or None
        self.deep = is_deep(film.codec_context.format)
        self.stated_duration = 0.0 if fps else _stated_duration(container, film)
        self.index = Index(container, film)
        self.converter: Converter | None = None  # made from the first frame
        self.frame_bytes = 0
        self.lead = 0  # 1 if it is interlaced, as a frame then needs the one before it
        if not has_timestamps(container) and not fps:
            self._remark_on_guessed_rate()
        if any(track.codec_context for track in container.streams.audio[:1]):
            if fps:
                self.remarks.append("At another rate than its own, the video has no sound.")
            else:
                self.sound = Sound(path, self.index.place)

    @property
    def length(self) -> int:
        return self.index.length()

    def lacks(self, number: int) -> bool:
        return not self.index.has(number)

    def time_of(self, number: int) -> float:
        self._require(number)
        return float(number / self.fps) if self.fps else self.index.times[number]

    def number_at(self, moment: Moment) -> int:
        if self.fps:
            return moment.number_at_rate(self.fps)
        return max(moment.number, self.index.number_at(moment.seconds - TOLERANCE))

    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]:
        yield from self._play(self.number_at(start))

    def backwards(self, start: int, stop: int = 0) -> Generator[Frame, None, None]:
        while start >= max(stop, 0):
            self._require(start)
            first = max(stop, 0, start + 1 - self._room())
            if first > stop and self._entry(start) >= first:  # then whole groups of pictures fit
                first = next(n for n in range(first, start + 1) if self._entry(n) == n)
            with closing(self._play(first, kept=True)) as frames:
                held = list(islice(frames, start + 1 - first))
            while held:
                yield held.pop()
            start = first - 1

    def frame_at(self, number: int) -> Frame:
        self._require(number)
        frame = self._scrubber.frame_at(number)
        assert isinstance(frame.picture, LazyImage)
        return frame._replace(picture=frame.picture.unconverted())

    def files(self) -> list[Path]:
        return [self.path]

    def shortfall(self, last: Frame) -> str | None:
        count, stated = last.number + 1, self.expected_length
        ended = f"The video ended at {last.time:.2f} s, after {count}"
        if count != stated and last.time + 2 / self.rate <= self.stated_duration:
            if stated:
                return f"{ended} of the {stated} frames that its header states."
            return f"{ended} frames, sooner than its header states."
        return f"{ended} frames: {self.index.failure}." if self.index.failure else None

    def _play(self, number: int, kept: bool = False) -> Generator[Frame, None, None]:
        """`kept` says that many of the frames will be held."""
        if self.lacks(0):
            raise self._undecodable()
        if self.lacks(number):
            return
        good, rest = self._decode_towards(number)
        converter = self._converter(None if number else good)
        with closing(rest):
            for stored in chain([good], rest, [None]):
                while stored is None or number < stored.number:
                    if self.lacks(number):
                        return
                    make = Frame if number in self.index.repeats else self._damaged
                    yield make(converter.picture(good), self.time_of(number), number)
                    number += 1
                good = stored
                if stored.number == number:
                    picture = converter.picture(detached(stored) if kept else stored)
                    yield Frame(picture, self.time_of(number), number)
                    number += 1

    @cached_property
    def _scrubber(self) -> Scrubber:
        return Scrubber(partial(self._play, kept=True), self._entry, self._room() // 2)

    def _entry(self, number: int) -> int:
        """The first frame that is decoded rightly on the way to this one."""
        which = self.index.keyframe_before(number - self.lead)
        return self.index.entry(which) + self.lead if which else 0

    def _room(self) -> int:
        """How many decoded frames may be held."""
        self._converter()
        return min(max(HELD_BYTES // self.frame_bytes, 4), MOST_HELD)

    def _decode_towards(self, number: int) -> tuple[Decoded, Generator[Decoded, None, None]]:
        """A whole frame that is no later than `number`, if there is one, and those after it."""
        which, step = self.index.keyframe_before(number - self.lead), 1
        while True:
            frames = read_from(self._open(), self.track, self.index, which, number)
            first = next(frames, None)
            if first is not None and (not which or first.number + first.deinterlaced <= number):
                return first, frames
            frames.close()
            if not which:
                raise self._undecodable()
            which, step = max(which - step, 0), 2 * step

    def _converter(self, first: Decoded | None = None) -> Converter:
        if self.converter is None:
            if first is None:
                first, rest = self._decode_towards(0)
                rest.close()
            self.frame_bytes = sum(plane.buffer_size for plane in first.frame.planes)
            self.lead = int(first.deinterlaced)
            levels = Levels.of(self._samples(first)) if self.deep else None
            self.converter = Converter(first, self.label, levels)
        return self.converter

    def _samples(self, first: Decoded) -> Generator[np.ndarray, None, None]:
        """Frames from all over the file, found by time, as that needs no index."""
        yield deep_values(first.frame)
        with self._open() as container:
            film, begin = container.streams[self.track], container.start_time or 0
            for share in np.linspace(0, 1, SAMPLES)[1:]:
                with suppress(av.FFmpegError, StopIteration):
                    container.seek(begin + int(share * (container.duration or 0)))
                    frame = next(container.decode(film))
                    assert isinstance(frame, av.VideoFrame)
                    yield deep_values(frame)

    def _open(self) -> InputContainer:
        return open_file(self.location, str(self.path))

    def _undecodable(self) -> InputError:
        return InputError(f"{self.label} holds no frame that can be decoded")


def _stated_duration(container: InputContainer, film: av.VideoStream) -> float:
    if may_jump(container) or not has_timestamps(container):  # FFmpeg's is only an estimate
        return 0.0
    if container.format.name == "avi":  # whose duration FFmpeg scales to the bytes left
        return float(film.frames * film.time_base)
    if film.duration and film.frames:
        return float(film.duration * film.time_base)
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", film.metadata.get("DURATION", "")):
        end = 3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3])  # Matroska's, for this track
        return end - float((film.start_time or 0) * film.time_base) - SLACK / 4
    return (container.duration or 0) / av.time_base - SLACK
