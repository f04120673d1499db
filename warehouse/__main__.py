"""`python -m benchhouse`."""

from benchhouse.cli import main

main(prog_name="benchhouse")
