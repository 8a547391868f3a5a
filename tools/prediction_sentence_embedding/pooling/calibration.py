"""The pooling's coefficients, and the versioned file in which an operator keeps their own."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mechsight_core.errors import SetupError
from mechsight_core.files import read_text
from mechsight_core.models import public_name
from mechsight_core.settings import Settings
from prediction_sentence_embedding.question import PLATFORMS, Platform
from prediction_sentence_embedding.question.kinds import KINDS, Kind

FORMAT, VERSION = "mechsight-calibration", 2  # version 1 had no offsets
MOST_BYTES = 100_000
RANGES = {"slope": (0.0, 3.0), "intercept": (-5.0, 5.0), "model_weight": (0.0, 1.0)}
GROUPS: tuple[str, ...] = (*PLATFORMS, *KINDS)
REMEDY = "The operator must set calibration to a file from `mechsight calibrate`, or to its text."

log = logging.getLogger("mechsight")


@dataclass(frozen=True, slots=True)
class Calibration:
    """Calibrated log-odds are `slope` times the samples' mean log-odds, plus `intercept`."""

    slope: float
    intercept: float
    model_weight: float  # how far the model may move a liquid market's price, from 0 to 1
    # What each platform and each kind of question adds to that weight.
    offsets: Mapping[str, float] = field(default_factory=dict, hash=False)

    def weight(self, platform: Platform, kind: Kind) -> float:
        added = self.offsets.get(platform, 0.0) + self.offsets.get(kind, 0.0)
        return round(min(max(self.model_weight + added, 0.0), 1.0), 4)

    def coefficients(self) -> dict[str, Any]:
        offsets = {"offsets": dict(self.offsets)} if self.offsets else {}
        return {**{name: getattr(self, name) for name in RANGES}, **offsets}

    def to_json(self, fitted_on: Mapping[str, Any]) -> str:
        """One line, so that it can be pasted into a Mech's API_KEYS."""
        return json.dumps(
            {"format": FORMAT, "version": VERSION, **self.coefficients(), "fitted_on": fitted_on}
        )


# From scripts/fit_pooling.py. There is no intercept, since one collection's base rate need not be
# anyone else's.
SHIPPED = Calibration(
    slope=1.104,
    intercept=0.0,
    model_weight=0.05,
    offsets={"omen": 0.1, "polymarket": -0.05, "event": 0.1},
)


def load_calibration(settings: Settings, model: str) -> Calibration:
    """The operator's calibration if it was fitted on `model`, and else the shipped one.

    The setting is a file's path or, since a Mech keeps no files of ours, the file's text.
    """
    if not (value := settings.get("calibration")):
        return SHIPPED
    calibration, fitted_on = parse_calibration(value if value.startswith("{") else _read(value))
    # A file that names no model is taken to be for the operator's usual one.
    if (fitted_on or public_name(settings.get("forecast_model"))) == public_name(model):
        return calibration
    log.info("The calibration was fitted on another model, so the shipped one is used.")
    return SHIPPED


def parse_calibration(text: str) -> tuple[Calibration, str | None]:
    """With the model that it was fitted on, if it says."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise SetupError(f"The calibration is not valid JSON. {REMEDY}") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SetupError(f"The calibration is some other kind of JSON. {REMEDY}")
    if fields.get("version") not in range(1, VERSION + 1):
        raise SetupError(
            f"This release reads the calibration format up to version {VERSION}. "
            "The operator must upgrade the tool, or run `mechsight calibrate` again."
        )
    slope, intercept, weight = (_number(name, fields.get(name), *RANGES[name]) for name in RANGES)
    offsets = fields.get("offsets", {})
    if not isinstance(offsets, dict) or not offsets.keys() <= set(GROUPS):
        raise SetupError(f"The calibration's offsets are not by platform and kind. {REMEDY}")
    offsets = {name: _number(f"offset for {name}", each, -1, 1) for name, each in offsets.items()}
    match fields:
        case {"fitted_on": {"model": str(model)}}:
            return Calibration(slope, intercept, weight, offsets), public_name(model)
    return Calibration(slope, intercept, weight, offsets), None


def _number(name: str, value: Any, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise SetupError(f"The calibration's {name} is not from {least} to {most}. {REMEDY}")
    return float(value)


def _read(path: str) -> str:
    try:
        return read_text(Path(path).expanduser(), MOST_BYTES)
    except (SetupError, ValueError, RuntimeError):  # the last two: not a path at all
        # Not the reader's own message: it repeats the value, which may be a misplaced key.
        raise SetupError(f"The calibration file cannot be read. {REMEDY}") from None
