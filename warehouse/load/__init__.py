"""Storing what the readers return, once."""
