"""The `mechsight` command. Each subcommand loads what it needs only when it runs."""

import sys

import typer

from mechsight.commands.backtest import backtest
from mechsight.commands.calibrate import calibrate
from mechsight.commands.chat import chat
from mechsight.commands.dispatch import dispatch
from mechsight.commands.doctor import doctor
from mechsight.commands.mcp import mcp
from mechsight.commands.package import package
from mechsight.commands.predict import predict
from mechsight.commands.stock import stock
from mechsight.commands.track import track
from mechsight.lean_process import keep_lean
from mechsight.terminal import file_trouble
from mechsight_core.errors import ToolError
from mechsight_core.request import printable

HELP = """Example: mechsight stock "What did Apple close at on 28 August 2020?"

Forecast Yes/No markets and answer stock questions, at a terminal or on an Olas Mech.
"""

# Plain help and tracebacks: the rich ones load slowly, and may print variables that hold keys.
app = typer.Typer(
    help=HELP,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (predict, stock, chat, doctor, dispatch, package, mcp, backtest, track, calibrate):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    keep_lean()
    try:
        app(arguments, prog_name="mechsight")
    except ToolError as error:
        sys.exit(printable(str(error)))
    except OSError as error:
        sys.exit(printable(file_trouble(error)))
