"""`python -m benchhouse`."""

from .cli import main

main(prog_name="benchhouse")
