"""The tables and job lists that bots post on pull requests."""
