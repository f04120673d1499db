"""One module per command: its options, one call to the API, and what to print."""
