"""Give followspot a video and one box, and it follows that object."""

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.loading import load
from followspot.tracker import Estimate, Tracker

__all__ = ["Box", "Estimate", "InputError", "Tracker", "load"]
