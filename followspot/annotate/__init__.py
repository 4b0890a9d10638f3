"""The page in which the user gives and corrects boxes, and its small server."""

from followspot.annotate.commands import annotate

__all__ = ["annotate"]
