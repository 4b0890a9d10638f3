"""W&B sweep files: their grids, one trial of them, and their results."""
