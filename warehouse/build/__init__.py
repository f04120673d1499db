"""Deriving the analysis from the store, by running the SQL files."""
