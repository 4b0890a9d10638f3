"""Each frame's number and time, and the keyframes, from a file's packets and without decoding."""

import heapq
import math
import threading
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

import av
from av.container import InputContainer

from followspot.footage.clock import LONGEST_GAP, Clock
from followspot.footage.container import frame_rate, has_timestamps, may_jump
from followspot.footage.packets import FrameSieve, with_losses_marked

REORDER = 16  # the most frames that a codec holds back
BATCH = 32  # packets read at a time
HIDDEN, PENDING = -1, -2  # in place of a packet's frame number
DECODING_STAMPS = ("avi", "mpeg")  # formats whose times of showing are missing or patchy
POSITION = attrgetter("position")


class Keyframe(NamedTuple):
    """A packet from which decoding can start."""

    serial: int  # its place among the packets
    position: int  # in bytes
    size: int
    pts: int | None
    dts: int | None


class Waiting(NamedTuple):
    """A packet whose place in showing order is not yet known."""

    stamp: float
    serial: int
    shown: bool
    repeats: bool
    keyframe: Keyframe | None


class Part(NamedTuple):
    """A stretch of the file in which its clock does not start again."""

    position: int  # in bytes
    time: float  # of its first frame
    offset: float  # from its timestamps to times


class Index:
    """It reads only as far as it is asked about, and can be asked from any thread."""

    def __init__(self, container: InputContainer, film: av.VideoStream) -> None:
        self.container, self.packets = container, with_losses_marked(container, film)
        self.unit = float(film.time_base)
        self.stamped = has_timestamps(container)
        self.by_dts, self.may_jump = container.format.name in DECODING_STAMPS, may_jump(container)
        # A damaged keyframe looks like none, but for the file's own table.
        entries = film.index_entries
        self.listed_key = entries[0].timestamp if entries and entries[0].is_keyframe else None
        self.is_playlist = container.format.name == "hls"  # its positions are in several files
        self.sieve = FrameSieve(film)
        self.reorders = film.codec_context.has_b_frames
        self.clock, self.lock = Clock(float(1 / frame_rate(film))), threading.Lock()

        self.times = array("d")  # by frame number
        self.numbers = array("q")  # by packet
        self.keyframes: list[Keyframe] = []
        self.keyframe_numbers = array("q")
        self.parts: list[Part] = []
        self.repeats: set[int] = set()  # frames that need no picture of their own
        self.complete = False
        self.failure: str | None = None  # why the packets ended early

        self.waiting: list[Waiting] = []  # a heap
        self.first_stamp: float | None = None  # of the first keyframe
        self.delay = 0.0  # from decoding to showing, where stamps are of decoding
        self.highest, self.last_dts = -math.inf, math.nan
        self.part_position = 0
        self.saw_reordering = self.saw_unstamped = False
        self.suspect_until = -1  # the packet up to which a gap in time means lost frames

    def length(self) -> int:
        self._read_until(lambda: False)
        return len(self.times)

    def has(self, number: int) -> bool:
        self._read_until(lambda: number < len(self.times))
        return 0 <= number < len(self.times)

    def number_of(self, serial: int) -> int:
        """The frame that a packet shows, or HIDDEN."""
        self._read_until(lambda: serial < len(self.numbers) and self.numbers[serial] != PENDING)
        return self.numbers[serial] if serial < len(self.numbers) else HIDDEN

    def number_at(self, seconds: float) -> int:
        self._read_until(lambda: bool(self.times) and self.times[-1] >= seconds)
        return bisect_left(self.times, seconds)

    @property
    def knows_order(self) -> bool:
        """Else a packet's number may be that of a neighbour, as with B-frames in AVI."""
        return not self.reorders or (self.saw_reordering and not self.saw_unstamped)

    def keyframe_before(self, number: int) -> int:
        """Which of `keyframes` leads to this frame soonest. 0 stands for the file's start."""
        self.has(number)
        latest = number if self.knows_order else number - REORDER
        return max(bisect_right(self.keyframe_numbers, latest) - 1, 0)

    def entry(self, which: int) -> int:
        """The first frame that a keyframe leads to."""
        return self.keyframe_numbers[which] + (0 if self.knows_order else REORDER)

    def place(self, position: int | None, stamp: float) -> float | None:
        """The time of another track's packet, or None if it lies outside its part's frames."""
        self.has(0)
        which, end = 0, math.inf
        if self.may_jump and position is not None and not self.is_playlist:
            self._read_until(lambda: self.keyframes[-1].position > position)
            which = max(bisect_right(self.parts, position, key=POSITION) - 1, 0)
            later = bisect_right(self.keyframes, position, key=POSITION)
            near = self.keyframe_numbers[later] if later < len(self.keyframe_numbers) else math.inf
            end = self.times[int(min(near, len(self.times) - 1))] + LONGEST_GAP
        if which + 1 < len(self.parts):
            end = min(end, self.parts[which + 1].time)
        time = stamp + self.parts[which].offset
        return time if time < end else None

    def _read_until(self, enough: Callable[[], bool]) -> None:
        while not (self.complete or enough()):
            with self.lock:
                if not self.complete:
                    self._read_batch()

    def _read_batch(self) -> None:
        try:
            for _ in range(BATCH):
                self._add(next(self.packets))
        except (StopIteration, av.FFmpegError) as end:
            self.failure = getattr(end, "strerror", None)
            self._release(0)
            self.complete = True
            self.container.close()

    def _add(self, packet: av.Packet) -> None:
        serial, key = len(self.numbers), packet.is_keyframe
        if not serial and self.listed_key is not None:
            key |= self.listed_key in (packet.pts, packet.dts)
        if not (key or self.first_stamp is not None) or not self.sieve.shows_frame(packet):
            self.numbers.append(HIDDEN)
            return
        self.numbers.append(PENDING)
        stamp = self._stamp(packet)
        if self.first_stamp is None:
            self.first_stamp = stamp
        elif self._starts_again(packet, stamp):
            self._release(0)
            self.clock.restart()
            self.first_stamp, self.highest = -math.inf, -math.inf
            self.part_position = packet.pos or self.part_position
        if packet.is_corrupt:
            self.suspect_until = serial + 3 * REORDER
        if not packet.is_discard:
            self.saw_reordering |= stamp < self.highest
            self.highest = max(self.highest, stamp)
        self.last_dts = math.nan if packet.dts is None else packet.dts * self.unit
        # A frame that is shown before the first keyframe needs packets that the file lacks.
        shown = not packet.is_discard and stamp >= self.first_stamp
        repeats, keyframe = self.sieve.may_repeat(packet), None
        if key and (packet.pos is not None or not self.keyframes):
            keyframe = Keyframe(serial, packet.pos or 0, packet.size, packet.pts, packet.dts)
        heapq.heappush(self.waiting, Waiting(stamp, serial, shown, repeats, keyframe))
        self._release(REORDER)

    def _stamp(self, packet: av.Packet) -> float:
        pts, dts = (packet.pts, packet.dts) if self.stamped else (None, None)
        if pts is not None and not self.by_dts:
            return pts * self.unit
        self.saw_unstamped = True
        if dts is None:
            return self.highest + self.clock.interval if self.highest > -math.inf else 0.0
        if self.first_stamp is None and pts is not None and self.may_jump:
            self.delay = (pts - dts) * self.unit
        return dts * self.unit + self.delay

    def _starts_again(self, packet: av.Packet, stamp: float) -> bool:
        if self.may_jump and packet.dts is not None and not math.isnan(self.last_dts):
            return self.clock.jumps(packet.dts * self.unit - self.last_dts)
        return packet.is_keyframe and not packet.is_discard and stamp < self.highest - 0.5

    def _release(self, keep: int) -> None:
        """Number the waiting packets, earliest first."""
        while len(self.waiting) > keep:
            stamp, serial, shown, repeats, keyframe = heapq.heappop(self.waiting)
            if shown and serial < self.suspect_until:
                for _ in range(self.clock.missing_before(stamp)):
                    self.times.append(self.clock.tick(None))
            number = len(self.times)
            if repeats:
                self.repeats.add(number)
            if keyframe:
                self.keyframes.append(keyframe)
                self.keyframe_numbers.append(number)
            if shown:
                begins = self.clock.offset is None
                time = self.clock.tick(stamp)
                if begins:
                    self.parts.append(Part(self.part_position, time, time - stamp))
                self.times.append(time)
            self.numbers[serial] = number if shown else HIDDEN
