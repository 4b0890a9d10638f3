"""URLs and pipes, which are played once, from their beginning."""

import errno
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from fractions import Fraction
from time import monotonic

import av
from av.container import InputContainer

from followspot.errors import InputError
from followspot.footage.clock import Clock
from followspot.footage.container import (
    films,
    frame_rate,
    has_timestamps,
    may_jump,
    packets_of,
)
from followspot.footage.decoding import Decoded, decode
from followspot.footage.deinterlacing import deinterlaced
from followspot.footage.live import freshest
from followspot.footage.pictures import Converter
from followspot.footage.source import BEGINNING, Footage, Frame, Moment

TIMEOUT = 15  # seconds that a stream may be silent
SECRETS = re.compile(r"(?<=://)(?:[^?]*@|[^/]*@)|\?.*")  # passwords and tokens
RTSP = {"rtsp_flags": "prefer_tcp"}  # over UDP, a busy tracker would lose packets
CAUSES: dict[type[av.FFmpegError], str] = {
    av.error.HTTPUnauthorizedError: "the server wants a user and password, or refused them (401)",
    av.error.HTTPForbiddenError: "the server forbids it (403)",
    av.error.HTTPNotFoundError: "the server has no such stream (404)",
    av.error.ConnectionRefusedError: "the connection was refused",
    av.error.EOFError: "the connection was closed",
    av.error.InvalidDataError: "it sent nothing that can be read as video",
}


class Stream(Footage):
    """`fps` takes the place of its own clock."""

    def __init__(self, url: str, fps: Fraction | None = None) -> None:
        label = SECRETS.sub("", url)
        try:
            timeout = TIMEOUT if "://" in url else None
            options = RTSP if url.startswith("rtsp://") else {}
            self.container = av.open(url, container_options=options, timeout=timeout)
        except av.FFmpegError as error:
            raise InputError(f"cannot open {label} as a video: {_cause(error)}") from None
        with ExitStack() as on_failure:
            on_failure.enter_context(self.container)
            self.film = films(self.container, label)[0]
            on_failure.pop_all()
        super().__init__(label, fps or frame_rate(self.film))
        self.live = _is_live(self.container, self.film)
        self.stamped = has_timestamps(self.container) and not fps
        # A camera's MJPEG over HTTP has no clock but its arrival.
        self.by_arrival = self.container.format.name == "mpjpeg" and self.live and not fps
        self.clock = Clock(float(1 / self.rate))
        self.refused = 0  # packets since the last frame
        self.failure: av.FFmpegError | None = None
        if not (self.stamped or self.by_arrival or fps):
            self._remark_on_guessed_rate()

    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]:
        count, last = 0, None
        with self.container:
            for stored, seconds in self._timed():
                if stored is not None:
                    if last is None:
                        converter = Converter(stored, self.label)
                    last = stored
                assert last is not None
                if start.reached(count, seconds):
                    make = self._damaged if stored is None else Frame
                    yield make(converter.picture(last), seconds, count)
                count += 1
        if self.failure:
            raise InputError(f"{self.label} broke off after {count} frames: {_cause(self.failure)}")
        if not count:
            raise InputError(f"{self.label} holds no frame that can be decoded")
        if self.live and "://" in self.label:  # FFmpeg cannot tell a server's end from its failure
            self.remarks.append(f"{self.label} was closed by its sender after {count} frames.")

    def ahead(self, start: Moment) -> Generator[Frame, None, None]:
        return freshest(self.frames(start)) if self.live else super().ahead(start)

    def _timed(self) -> Iterator[tuple[Decoded | None, float]]:
        """From the first whole frame on, with None for a damaged one."""
        unit, restarts = float(self.film.time_base), self.live or may_jump(self.container)
        for decoded in deinterlaced(self._whole_frames()):
            pts = decoded.frame.pts
            stamp = pts * unit if self.stamped and pts is not None else None
            if self.by_arrival:
                stamp = monotonic()
            before, refused, self.refused = self.clock.stamp, self.refused, 0
            if stamp is not None and before is not None:
                if (restarts or stamp < before) and self.clock.jumps(stamp - before):
                    self.clock.restart()
                refused = min(refused, self.clock.missing_before(stamp))  # not all were frames
            for _ in range(refused if self.clock.time >= 0 else 0):
                yield None, self.clock.tick(None)
            yield decoded, self.clock.tick(stamp)

    def _whole_frames(self) -> Iterator[Decoded]:
        by_dts = self.container.format.name == "avi"
        for decoded in decode(self.film, self._packets(), self.live):
            if decoded and decoded.is_whole:
                frame = decoded.frame
                frame.pts = frame.dts if by_dts else frame.best_effort_timestamp
                yield decoded
            else:
                self.refused += 1

    def _packets(self) -> Iterator[av.Packet]:
        try:
            yield from packets_of(self.container, self.film)
        except av.FFmpegError as error:  # first give the frames that the decoder still holds
            self.failure = error


def _is_live(container: InputContainer, film: av.VideoStream) -> bool:
    """It states no duration, or as fragmented MP4 of unknown size only that of its beginning."""
    fragmented = "mp4" in container.format.name and (container.size or 0) <= 0 and not film.frames
    return not container.duration or fragmented


def _cause(error: av.FFmpegError) -> str:
    if isinstance(error, av.error.ExitError | av.error.TimeoutError):
        return f"it was silent for {TIMEOUT} s"
    if error.errno == errno.EIO:
        return "the connection failed or was lost"
    return CAUSES.get(type(error), str(error.strerror))
