"""Optical flow, carrying a box with it, and predicting where a box goes."""
