"""Which part of the frame to look at next."""

import numpy as np

STEP = 0.7  # of a view's side, so that an object is well inside some view
LEAST_STEP = 16  # pixels
ZOOMS = (0.8, 0.8, 0.55, 0.8, 1.25)  # the target may come back at another size
HEAD_START = 60  # frames that a tile counts as having waited when a scan begins


class Scan:
    """Tiles over the frame. The next is the likeliest to hold something that has not been seen."""

    def __init__(self, frame_size: np.ndarray, view_side: float, time: int) -> None:
        self.view_side = view_side
        self.step = max(STEP * view_side / ZOOMS[0], LEAST_STEP)
        across, down = (
            (np.arange(count) + 0.5) * size / count
            for count, size in zip(np.ceil(frame_size / self.step), frame_size, strict=True)
        )
        self.centres = (across + 1j * down[:, None]).ravel()
        self.last_seen = np.full(len(self.centres), time - HEAD_START)
        self.visits = np.zeros(len(self.centres), int)

    def suits(self, view_side: float) -> bool:
        return 0.75 < view_side / self.view_side < 1.5

    def next_view(self, near: complex, spread: float, time: int) -> tuple[complex, float] | None:
        """A centre, and a zoom relative to the target's. None if all were seen in this frame."""
        misses = np.abs(self.centres - near) / (spread + self.step / 2)
        urgency = (time - self.last_seen) / (1 + misses**1.5)
        tile = int(urgency.argmax())
        if not urgency[tile]:
            return None
        zoom = ZOOMS[self.visits[tile] % len(ZOOMS)]
        self.last_seen[tile] = time
        self.visits[tile] += 1
        return complex(self.centres[tile]), zoom
