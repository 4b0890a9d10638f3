"""Give followspot a video and one box, and it follows that object."""

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.group import Group
from followspot.loading import load, load_group
from followspot.tracker import Estimate, Tracker

__all__ = ["Box", "Estimate", "Group", "InputError", "Tracker", "load", "load_group"]
