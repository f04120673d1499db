"""Writes docs/commands.md from each command's --help: python -m tests.commands_page"""

import inspect

import click

from benchhouse.cli import COMMANDS
from tests.support import ROOT

PAGE = ROOT / "docs/commands.md"
MARK = "<!-- What follows is written from the commands' --help by tests/commands_page.py. -->\n"
COMMON = {"--db", "--config"}


def row(option, context):
    flag, _ = option.get_help_record(context)
    default = option.get_help_extra(context).get("default")
    meaning = option.help + (f" The default is `{default}`." if default else "")
    return f"| `{flag}` | {meaning}{' Required.' * option.required} |"


def section(name):
    command = COMMANDS[name]
    context = click.Context(command, info_name=f"benchhouse {name}")
    prose, _, examples = inspect.cleandoc(command.help).partition("\b\n")
    usage = " ".join(["benchhouse", name, *command.collect_usage_pieces(context)])
    options = [each for each in command.params if isinstance(each, click.Option)]
    rows = [row(option, context) for option in options if option.opts[0] not in COMMON]
    table = ["| Option | Meaning |", "|---|---|", *rows, ""] if rows else []
    return "\n".join(
        [
            f"## {name}",
            "",
            "```sh",
            usage,
            *examples.splitlines(),
            "```",
            "",
            prose.strip(),
            "",
            *table,
        ]
    )


def page():
    head = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([head + MARK, *map(section, COMMANDS)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
