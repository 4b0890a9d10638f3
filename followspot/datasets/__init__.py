"""One reader a dataset. Every video reader gives the same `Sequence`."""
