"""Copying a video's sound into another, as AAC."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby

import av
import av.filter

from followspot.footage.container import open_file, packets_of
from followspot.footage.source import Sound

RATE = 48_000
RUN_UP = 2.0  # seconds of sound that are decoded before the start


def _format(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.rate, frame.format.name, frame.layout.name


def _gap_filler(frame: av.AudioFrame) -> av.filter.Graph:
    """Pads and trims frames like this one, so that their samples follow their timestamps from 0."""
    graph, (rate, samples, layout) = av.filter.Graph(), _format(frame)
    graph.link_nodes(
        graph.add_abuffer(
            sample_rate=rate, format=samples, layout=layout, time_base=frame.time_base
        ),
        graph.add("aresample", f"{RATE}:async=1:first_pts=0:min_hard_comp=0.01"),
        graph.add("aformat", "sample_fmts=fltp:channel_layouts=stereo"),
        graph.add("abuffersink"),
    ).configure()
    return graph


class Soundtrack:
    """A footage's sound, from `start` seconds after its first frame."""

    def __init__(self, sound: Sound, start: float, output: av.container.OutputContainer) -> None:
        self.input, self.output = open_file(str(sound.path.absolute()), str(sound.path)), output
        self.stream = output.add_stream("aac", RATE, layout="stereo")
        self.place, self.start = sound.place, start
        self.frames = self._resampled()
        self.samples = 0

    def _resampled(self) -> Iterator[av.AudioFrame]:
        """Without gaps. A broadcast may change its format."""
        for _, frames in groupby(self._decoded(), _format):
            graph, origin = None, self.samples / RATE
            for frame in frames:
                assert frame.pts is not None
                graph = graph or _gap_filler(frame)
                frame.pts -= round(origin * frame.rate)
                graph.push(frame)
                with suppress(av.BlockingIOError):
                    while isinstance(resampled := graph.pull(), av.AudioFrame):
                        yield resampled

    def _decoded(self) -> Iterator[av.AudioFrame]:
        """With `pts` in samples from the start."""
        reached = 0.0
        for packet, time in self._placed():
            assert packet.pts is not None
            with suppress(av.FFmpegError):  # what cannot be decoded becomes silence
                for frame in packet.decode():
                    begin = time + (frame.time or 0) - float(packet.pts * packet.time_base)
                    if (end := begin + frame.samples / frame.rate) > reached:
                        frame.pts, reached = round(begin * frame.rate), end
                        frame.time_base = Fraction(1, frame.rate)
                        yield frame

    def _placed(self) -> Iterator[tuple[av.Packet, float]]:
        """The packets that are worth decoding, and their times from the start."""
        position = None
        with suppress(av.FFmpegError):
            for packet in packets_of(self.input, self.input.streams.audio[0]):
                position = packet.pos or position
                if packet.pts is not None:
                    time = self.place(position, float(packet.pts * packet.time_base))
                    if time is not None and time > self.start - RUN_UP:
                        yield packet, time - self.start

    def copy_until(self, seconds: float) -> None:
        while self.samples < seconds * RATE and (frame := next(self.frames, None)):
            frame.pts, frame.time_base = self.samples, Fraction(1, RATE)
            self.samples += frame.samples
            self.output.mux(self.stream.encode(frame))

    def close(self) -> None:
        with self.input:
            self.output.mux(self.stream.encode())
