"""Presenting answers, for a terminal or a comment."""
