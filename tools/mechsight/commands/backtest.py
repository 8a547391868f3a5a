"""`mechsight backtest`."""

import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mechsight.commands.dispatch import KeysOption
from mechsight_core.errors import ToolError


def backtest(
    file: Annotated[
        Path, Argument(help="Resolved questions: JSON Lines, ForecastBench, or Olas's log.")
    ],
    out: Annotated[
        Path | None, Option(help="Folder for the journal and report.  [default: runs/NAME]")
    ] = None,
    tool: Annotated[str, Option(help="The tool name to test.")] = "prediction-sentence-embedding",
    keys: KeysOption = None,
    max_usd: Annotated[
        float, Option(min=0, help="Cap on the model's bill, over all runs in the folder.")
    ] = 5.0,
    price: Annotated[
        tuple[float, float] | None,
        Option(metavar="IN OUT", help="The model's price: dollars for a million tokens."),
    ] = None,
    workers: Annotated[int, Option(min=1, max=32, help="Questions asked at once.")] = 4,
    limit: Annotated[int | None, Option(min=1, help="Ask a fixed random sample this big.")] = None,
    replay: Annotated[
        Path | None, Option(help="Reuse the evidence in an earlier backtest's folder.")
    ] = None,
    no_evidence: Annotated[bool, Option("--no-evidence", help="Give the model no pages.")] = False,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Ask again the questions that failed.")
    ] = False,
    cutoff: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], help="Last day of the model's knowledge.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Score the forecaster on resolved questions.

    Example: mechsight backtest examples/resolved_questions.jsonl

    Run it again to continue after an interruption: finished questions are not asked twice.
    """
    from mechsight.backtest import report
    from mechsight.backtest.session import Plan, run_backtest
    from mechsight.backtest.terminal import summary_text

    folder = out or Path("runs", Path(file.name.removesuffix(".gz")).stem)
    summary, stopped = run_backtest(
        Plan(
            file=file,
            folder=folder,
            tool=tool,
            keys=keys,
            max_usd=max_usd,
            price=price,
            workers=workers,
            limit=limit,
            replay=replay,
            no_evidence=no_evidence,
            retry_failed=retry_failed,
            cutoff=cutoff.date() if cutoff else None,
        )
    )
    if summary is not None:
        typer.echo(json.dumps(asdict(summary)) if as_json else summary_text(summary))
        typer.echo(f"Report: {folder / report.FILE_NAME}", err=True)
    if stopped or summary is None or not summary.scores:
        raise ToolError(stopped or "Every question failed. Mend the cause and use --retry-failed.")
