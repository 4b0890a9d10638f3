"""The base of all networks, shared layers, and weights files."""
