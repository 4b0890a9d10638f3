"""From the tracker's margin to the chance that its box is on the given object."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Calibration:
    """The chance's logit is the margin times a gain. So a calibration never changes a lone
    target's box or `lost`, and holds for the very runs that it was fitted on. In a group it can
    change which of two targets on one object concedes, as their scores are compared.
    """

    unbroken_gain: float = 1.0
    found_gain: float = 1.0  # after a loss or a jump, until the find is confirmed
    lost_gain: float = 1.0

    @classmethod
    def stored(cls, values: dict[str, float]) -> "Calibration":
        """From a weights file's record, which is empty until `followspot calibrate` has run."""
        return cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})

    def logit(self, margin: float, unbroken: bool) -> float:
        if margin < 0:
            return self.lost_gain * margin
        return (self.unbroken_gain if unbroken else self.found_gain) * margin
