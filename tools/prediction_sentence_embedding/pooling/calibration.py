"""The pooling's coefficients, and the versioned file in which an operator keeps their own."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from mechsight_core.settings import Settings

FORMAT, VERSION = "mechsight-calibration", 1
MOST_BYTES = 100_000
RANGES = {"slope": (0.0, 3.0), "intercept": (-5.0, 5.0), "model_weight": (0.0, 1.0)}
REMEDY = "The operator must set calibration to a file from `mechsight calibrate`, or to its text."


@dataclass(frozen=True, slots=True)
class Calibration:
    """Calibrated log-odds are `slope` times the samples' mean log-odds, plus `intercept`."""

    slope: float
    intercept: float
    model_weight: float  # how far the model may move a liquid market's price, from 0 to 1

    def to_json(self, fitted_on: Mapping[str, Any]) -> str:
        """One line, so that it can be pasted into a Mech's API_KEYS."""
        return json.dumps(
            {"format": FORMAT, "version": VERSION, **asdict(self), "fitted_on": fitted_on}
        )


# From scripts/fit_pooling.py, on 3,848 GPT-4 forecasts. There is no intercept, since that
# collection's base rate need not be anyone else's.
SHIPPED = Calibration(slope=1.104, intercept=0.0, model_weight=0.45)


def load_calibration(settings: Settings) -> Calibration:
    """The setting is a file's path or, since a Mech keeps no files of ours, the file's text."""
    if not (value := settings.get("calibration")):
        return SHIPPED
    if value.startswith("{"):
        return parse_calibration(value)
    try:
        text = read_text(Path(value).expanduser(), MOST_BYTES)
    except (SetupError, ValueError, RuntimeError):  # the last two: not a path at all
        # Not the reader's own message: it repeats the value, which may be a misplaced key.
        raise SetupError(f"The calibration file cannot be read. {REMEDY}") from None
    return parse_calibration(text)


def parse_calibration(text: str) -> Calibration:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise SetupError(f"The calibration is not valid JSON. {REMEDY}") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SetupError(f"The calibration is some other kind of JSON. {REMEDY}")
    if fields.get("version") != VERSION:
        raise SetupError(
            f"This release reads version {VERSION} of the calibration format only. "
            "The operator must upgrade the tool, or run `mechsight calibrate` again."
        )
    for name, (least, most) in RANGES.items():
        if type(fields.get(name)) not in (int, float) or not least <= fields[name] <= most:
            raise SetupError(f"The calibration's {name} is not from {least} to {most}. {REMEDY}")
    return Calibration(**{name: float(fields[name]) for name in RANGES})
