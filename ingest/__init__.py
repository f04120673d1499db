"""Readers: each turns one input format into batches. Nothing here knows of DuckDB."""
