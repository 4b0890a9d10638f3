"""Give followspot a video and one box, and it follows that object."""

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.presets.loading import load, load_group
from followspot.tracking.group import Group
from followspot.tracking.tracker import Estimate, Tracker

__all__ = ["Box", "Estimate", "Group", "InputError", "Tracker", "load", "load_group"]
