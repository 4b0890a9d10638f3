"""From a recording's own timestamps to seconds that rise from 0."""

LONGEST_GAP = 10.0  # seconds; FFmpeg too takes a longer one for a new start of the clock


class Clock:
    """It is told each frame's timestamp, in seconds and in showing order."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self.time = -interval
        self.stamp: float | None = None
        self.offset: float | None = None  # from a timestamp to a time

    def jumps(self, step: float) -> bool:
        """Whether a step between timestamps that should rise means that they started again."""
        return not 0 <= step <= max(LONGEST_GAP, 5 * self.interval)

    def missing_before(self, stamp: float) -> int:
        """How many frames would fit between the last one and this."""
        if self.stamp is None or self.jumps(stamp - self.stamp):
            return 0
        return max(round((stamp - self.stamp) / self.interval) - 1, 0)

    def restart(self) -> None:
        """The next frame follows the last one, whatever its timestamp."""
        self.offset = self.stamp = None

    def tick(self, stamp: float | None) -> float:
        if stamp is None or stamp == self.stamp:
            self.time += self.interval
            return self.time
        if self.offset is None:
            self.offset = self.time + self.interval - stamp
        time, self.stamp = stamp + self.offset, stamp
        self.time = time if time > self.time + 1e-6 else self.time + self.interval / 4
        return self.time
