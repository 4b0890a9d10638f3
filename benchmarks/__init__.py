"""Timings beside other projects. docs/benchmarks.md has the commands and their results."""
