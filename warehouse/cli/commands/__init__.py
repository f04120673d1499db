"""The commands: their options, one call to the API, and what to print."""
