"""Predicting where an object is from where it has been."""

import math
from dataclasses import dataclass

RATE = 0.3  # the share of a running mean that one step replaces
COASTING = 20  # frames over which an unseen object's velocity fades
LEAST_SPREAD, LEAST_DRIFT = 0.3, 0.03  # in sides, and in sides a frame
LONGEST_STEP = 0.7  # in sides


@dataclass(slots=True)
class Path:
    """Places are x + iy in the scene, and times are frame numbers."""

    place: complex
    side: float  # the square root of the box's area
    time: int
    velocity: complex = 0j
    steadiness: float = 1.0  # the share of its velocity that the object has been keeping
    error: float = 0.0  # of recent predictions, a frame

    def predict(self, time: int) -> complex:
        frames = COASTING * (1 - math.exp((self.time - time) / COASTING))
        return self.place + self.steadiness * self.velocity * frames

    def spread(self, time: int) -> float:
        """How far from the prediction the object may well be."""
        drift = LEAST_DRIFT * self.side + self.error + 0.25 * abs(self.velocity)
        return LEAST_SPREAD * self.side + drift * (time - self.time) ** 0.75

    def surprise(self, place: complex, time: int) -> float:
        """Minus the log of a long-tailed density at `place`. It is about 0 for a still object."""
        spread = self.spread(time)
        miss = abs(place - self.predict(time)) / spread
        return 2 * math.log(spread / (LEAST_SPREAD * self.side)) + 2 * math.log1p(miss * miss / 2)

    def is_step(self, miss: complex) -> bool:
        """Whether to be this far from where it was expected is a step, and not a jump."""
        return abs(miss) <= LONGEST_STEP * self.side + 2 * self.error

    def expects(self, place: complex, time: int) -> bool:
        return self.is_step(place - self.predict(time))

    def extend(self, place: complex, side: float, time: int) -> None:
        if (frames := time - self.time) > 0:
            velocity = (place - self.place) / frames
            self.error += RATE * (abs(place - self.predict(time)) / frames - self.error)
            if speeds := abs(velocity) * abs(self.velocity):
                agreement = (velocity * self.velocity.conjugate()).real / speeds
                self.steadiness += RATE * (max(agreement, 0) - self.steadiness)
            # A slow object's steps are mostly noise, and a fast one's are mostly motion.
            weight = min(RATE + abs(place - self.place) / side, 1)
            self.velocity += weight * (velocity - self.velocity)
        self.place, self.side, self.time = place, side, time
