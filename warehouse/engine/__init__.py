"""Talking to DuckDB: frames, quoting and the SQL files."""
