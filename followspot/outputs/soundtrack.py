"""Copying a video's sound into another, as AAC."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av

from followspot.footage.decoding import open_container

RATE = 48_000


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
    """The sound of `source`, from `start` seconds after its first frame."""

    def __init__(self, source: Path, start: float, output: av.container.OutputContainer) -> None:
        self.input, self.output = open_container(str(source.absolute()), str(source)), output
        self.stream = output.add_stream("aac", RATE, layout="stereo")
        video = self.input.streams.video[0]
        self.frames = self._resampled(
            start + float((video.start_time or 0) * (video.time_base or 0))
        )
        self.samples = 0

    def _resampled(self, start: float) -> Iterator[av.AudioFrame]:
        """Without gaps, from `start` on the file's own clock. A broadcast may change its format."""
        for _, frames in groupby(self._decoded(start), _format):
            graph, origin = None, start + self.samples / RATE
            for frame in frames:
                assert frame.pts is not None and frame.time_base is not None
                graph = graph or _gap_filler(frame)
                frame.pts -= round(origin / frame.time_base)
                graph.push(frame)
                with suppress(av.BlockingIOError):
                    while isinstance(resampled := graph.pull(), av.AudioFrame):
                        yield resampled

    def _decoded(self, start: float) -> Iterator[av.AudioFrame]:
        for packet in self.input.demux(self.input.streams.audio[0]):
            with suppress(av.FFmpegError):  # what cannot be decoded becomes silence
                for frame in packet.decode():
                    if frame.time is not None and frame.time + frame.samples / frame.rate > start:
                        yield frame

    def copy_until(self, seconds: float) -> None:
        while self.samples < seconds * RATE and (frame := next(self.frames, None)):
            frame.pts, frame.time_base = self.samples, Fraction(1, RATE)
            self.samples += frame.samples
            self.output.mux(self.stream.encode(frame))

    def close(self) -> None:
        with self.input:
            self.output.mux(self.stream.encode())
