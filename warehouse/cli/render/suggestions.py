"""Commands to suggest to the reader."""

import shlex

import click


def command_line(arguments: str) -> str:
    """A command on the warehouse that this one was given."""
    given = click.get_current_context().params
    options = [
        f"--{name} {shlex.quote(str(given[name]))}" for name in ("db", "config") if given[name]
    ]
    return " ".join(["benchhouse", arguments, *options])
