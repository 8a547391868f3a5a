"""Printing. A file's name or a stranger's text must not drive the user's terminal."""

import errno

import typer

from mechsight_core.request import printable


def say(text: object = "", *, err: bool = False) -> None:
    """Print a line with its escape codes and direction overrides blanked out."""
    typer.echo(printable(str(text)), err=err)


def file_trouble(error: OSError, path: object = None) -> str:
    """The cause and the remedy of a failed read or write."""
    name = path or error.filename
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        unwritten = f", so {name} could not be written" if name else ""
        return f"The disk is full{unwritten}. Free some space, then run the command again."
    cause = error.strerror or error
    return f"{f'{name}: ' if name else ''}{cause}. Check the path and its permissions."
