"""`mechsight calibrate`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mechsight_core.errors import BadRequest, ToolError


def calibrate(
    results: Annotated[
        Path, Argument(help="A backtest's or track record's folder, or its results.")
    ],
    out: Annotated[Path, Option(help="The file to write.")] = Path("calibration.json"),
) -> None:
    """Fit the pooling to a backtest, if that helps.

    Example: mechsight calibrate runs/resolved_questions

    To use the file, set calibration to its path or, on a Mech, to its text.
    """
    from mechsight.backtest.fitting import FOLDS, try_calibration
    from mechsight.backtest.observations import read_observations
    from mechsight.backtest.terminal import score_table

    if out.resolve() == results.resolve() or out.suffix == ".jsonl":
        raise BadRequest(f"Writing {out} could overwrite results. Name a .json file with --out.")
    rows, model = read_observations(results)
    trial = try_calibration(rows)
    typer.echo(f"{len(rows):,} forecasts on {trial.events:,} events, in {FOLDS} folds\n")
    typer.echo(score_table([trial.fitted, trial.current, trial.base_rate], "Fit's Brier gain"))
    if not trial.helps:
        raise ToolError(
            "Nothing was written: the fit does not clearly beat the current calibration on unseen "
            "events. Keep the current one, or backtest more questions."
        )

    fitted_on = {
        "model": model,
        "forecasts": len(rows),
        "events": trial.events,
        "day": date.today().isoformat(),
        "brier_before": round(trial.current.brier.value, 4),
        "brier_cross_validated": round(trial.fitted.brier.value, 4),
    }
    fit = trial.calibration
    out.write_text(f"{fit.to_json(fitted_on)}\n", encoding="utf-8")
    typer.echo(f"\nSlope {fit.slope}, intercept {fit.intercept}, model weight {fit.model_weight}")
    for group, offset in fit.offsets.items():
        typer.echo(f"  {offset:+.2f} for {group}")
    typer.echo(f"Wrote {out}. To use it, set MECHSIGHT_CALIBRATION to its path.", err=True)
