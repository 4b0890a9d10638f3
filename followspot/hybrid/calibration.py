"""From the tracker's margin to the chance that its box is on the given object."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Calibration:
    """The chance's logit is `gain` times the margin, plus one of the two biases."""

    gain: float = 1.0
    unbroken_bias: float = 0.0
    found_bias: float = 0.0  # after a loss or a jump, until the find is confirmed

    @classmethod
    def stored(cls, values: dict[str, float]) -> "Calibration":
        """From a weights file's record, which is empty until `followspot calibrate` has run."""
        return cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})

    def logit(self, margin: float, unbroken: bool) -> float:
        return self.gain * margin + (self.unbroken_bias if unbroken else self.found_bias)
