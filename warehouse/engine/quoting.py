"""Quoting for the statements that take no parameters, such as ATTACH and COPY."""


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
