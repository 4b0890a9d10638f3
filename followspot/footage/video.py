"""Frames from a video file or a folder of images, one at a time."""

from collections.abc import Iterator
from pathlib import Path

import av

from followspot.errors import InputError
from followspot.footage.decoding import decode, frame_rate, open_container
from followspot.footage.images import check_image_size, image_names, read_image
from followspot.footage.source import BEGINNING, Footage, Frame, Moment

SLACK = 1.0  # seconds by which sound may outlast the frames


class Video(Footage):
    """A video file or a folder of frames."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: list[str] = []
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if path.is_dir():
            self.names = image_names(path)
            self.length = len(self.names)
            if not self.names:
                raise InputError(f"{path} holds no images")
            check_image_size(path / self.names[0])
            return
        with self._open() as container:
            stream = container.streams.video[0]
            self.length, self.rate = stream.frames or None, frame_rate(container)
            self.sound = path if any(s.codec_context for s in container.streams.audio[:1]) else None
            self.duration = (container.duration or 0) / av.time_base - SLACK
            if container.format.name == "avi":  # whose duration FFmpeg scales to the bytes left
                self.duration = float(stream.frames / self.rate)
            elif stream.duration and stream.time_base:
                self.duration = float(stream.duration * stream.time_base)

    def frames(self, start: Moment = BEGINNING) -> Iterator[Frame]:
        if not self.names:
            yield from decode(self._open(), str(self.path), start)
        for number, name in enumerate(self.names):
            if start.reached(number, time := float(number / self.rate)):
                yield Frame(read_image(self.path / name), time, number)

    def files(self) -> list[Path]:
        return [self.path / name for name in self.names] or [self.path]

    def shortfall(self, last: Frame) -> str | None:
        count = last.number + 1
        if self.names or count == self.length or last.time + 2 / self.rate > self.duration:
            return None
        stated = (
            f"{count} of the {self.length} frames" if self.length else f"{count} frames, sooner"
        )
        joint = "that" if self.length else "than"
        return f"The video ended at {last.time:.2f} s, after {stated} {joint} its header states."

    def _open(self) -> av.container.InputContainer:
        # An absolute path is never taken for a protocol, as "take:1.mp4" would be.
        return open_container(str(self.path.absolute()), str(self.path))
