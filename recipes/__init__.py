"""Scripts that make the shipped weights and their data. Run them with `python -m`."""
