"""`mechsight backtest`, with the options and the ending that `track` shares."""

import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mechsight.commands.dispatch import KeysOption
from mechsight.commands.predict import TOOL
from mechsight.terminal import say
from mechsight_core.errors import ToolError

if TYPE_CHECKING:
    from mechsight.backtest.session import Ending

ToolOption = Annotated[str, Option(help="The tool name to test.")]
MaxUsdOption = Annotated[
    float, Option(min=0, help="Cap on the model's bill, over all runs in the folder.")
]
PriceOption = Annotated[
    tuple[float, float] | None,
    Option(metavar="IN OUT", help="The model's price: dollars for a million tokens."),
]
WorkersOption = Annotated[int, Option(min=1, max=32, help="Questions asked at once.")]
RetryOption = Annotated[bool, Option("--retry-failed", help="Ask again the questions that failed.")]
JsonOption = Annotated[bool, Option("--json", help="Print the summary as JSON.")]


def backtest(
    file: Annotated[
        Path, Argument(help="Resolved questions: JSON Lines, ForecastBench, or Olas's log.")
    ],
    out: Annotated[
        Path | None, Option(help="Folder for the journal and report.  [default: runs/NAME]")
    ] = None,
    tool: ToolOption = TOOL,
    keys: KeysOption = None,
    max_usd: MaxUsdOption = 5.0,
    price: PriceOption = None,
    workers: WorkersOption = 4,
    limit: Annotated[int | None, Option(min=1, help="Ask a fixed random sample this big.")] = None,
    replay: Annotated[
        Path | None, Option(help="Reuse the evidence in an earlier backtest's folder.")
    ] = None,
    no_evidence: Annotated[bool, Option("--no-evidence", help="Give the model no pages.")] = False,
    retry_failed: RetryOption = False,
    cutoff: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], help="Last day of the model's knowledge.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score the forecaster, and its profit, on resolved questions.

    Example: mechsight backtest examples/resolved_questions.jsonl

    Run it again to continue after an interruption: finished questions are not asked twice.
    """
    from mechsight.backtest.past import Questions, run_backtest
    from mechsight.backtest.session import Plan

    folder = out or Path("runs", Path(file.name.removesuffix(".gz")).stem)
    plan = Plan(folder, tool, keys, max_usd, price, workers, limit, retry_failed)
    questions = Questions(file, replay, no_evidence, cutoff.date() if cutoff else None)
    show(run_backtest(plan, questions), folder, as_json=as_json)


def show(ending: "Ending", folder: Path, *, as_json: bool) -> None:
    from mechsight.backtest import report
    from mechsight.backtest.terminal import summary_text

    summary, stopped = ending
    if summary is not None:
        say(json.dumps(asdict(summary)) if as_json else summary_text(summary))
        say(f"Report: {folder / report.FILE_NAME}", err=True)
    if stopped or summary is None or summary.failed == summary.asked:
        raise ToolError(stopped or "Every question failed. Mend the cause and use --retry-failed.")
