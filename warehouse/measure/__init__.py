"""Measuring commits. This makes checkouts and runs the command; the gate's SQL decides."""
