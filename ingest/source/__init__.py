"""Getting at an input: its files, its text, and the JSON or log lines in it."""
