"""Asking the user for boxes."""
