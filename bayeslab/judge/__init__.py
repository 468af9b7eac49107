"""Judges what the sandbox brought back, by running the graders under pytest."""
