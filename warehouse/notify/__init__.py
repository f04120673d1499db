"""Telling people: delivering events, and commenting on pull requests."""
