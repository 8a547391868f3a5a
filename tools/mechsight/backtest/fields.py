"""The typed fields of one line of a user's file. Errors name the line, the value and the fix."""

import json
import math
import re
from datetime import datetime, time, timezone
from pathlib import Path
from typing import Any

from mechsight.jsonl import Line
from mechsight_core.errors import BadRequest, quoted
from mechsight_core.request import read_time

BLANK = {"", "n/a", "na", "nan", "null", "none"}
OUTCOMES = {
    **dict.fromkeys(["1", "1.0", "true", "yes"], True),
    **dict.fromkeys(["0", "0.0", "false", "no"], False),
}
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
SPELT_DAY = re.compile(r"(?=.*\b\d{4}\b)[\w ,./-]{8,30}")  # with a whole year, and no time


class Fields:
    """Each reader takes a field's name and its other spellings, and gives None if it is blank."""

    def __init__(self, path: Path, line: Line) -> None:
        self._place = f"{path.name}, line {line.number}"
        if line.row is None:
            raise self.problem(f"{quoted(line.text)} is no JSON object. Mend or remove the line.")
        self._row = {name.strip().lower(): value for name, value in line.row.items()}

    def problem(self, message: str) -> BadRequest:
        return BadRequest(f"{self._place}: {message}")

    def has(self, *names: str) -> bool:
        return any(name in self._row for name in names)

    def raw(self, *names: str) -> Any:
        return self._find(names)[1]

    def text(self, *names: str) -> str | None:
        name, value = self._find(names)
        if isinstance(value, dict | list):
            raise self._wrong(name, value, "text")
        return None if value is None else str(value).strip()

    def number(self, *names: str, most: float = math.inf) -> float | None:
        name, value = self._find(names)
        return None if value is None else self._number(name, value, most)

    def probabilities(self, name: str) -> tuple[float, ...]:
        values = self.raw(name) or []
        if not isinstance(values, list):
            raise self._wrong(name, values, "a list of probabilities")
        return tuple(self._number(name, value, 1) for value in values)

    def outcome(self, *names: str) -> bool | None:
        name, value = self._find(names)
        if value is not None and str(value).strip().lower() not in OUTCOMES:
            raise self._wrong(name, value, "true or false, 1 or 0, or null while unresolved")
        return OUTCOMES.get(str(value).strip().lower())

    def time(self, *names: str) -> datetime | None:
        name, value = self._find(names)
        if value is None:
            return None
        try:
            return read_time(_as_iso(str(value).strip()), name).astimezone(timezone.utc)
        except BadRequest as error:
            raise self.problem(str(error)) from None

    def _find(self, names: tuple[str, ...]) -> tuple[str, Any]:
        for name in names:
            value = self._row.get(name)
            is_scalar = not isinstance(value, dict | list)
            if not (is_scalar and str(value).strip().lower() in BLANK):
                return name, value
        return names[0], None

    def _number(self, name: str, value: Any, most: float) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and 0 <= number <= most):
            bounds = "of 0 or more" if most == math.inf else f"from 0 to {most}"
            raise self._wrong(name, value, f"a plain number {bounds}")
        return number

    def _wrong(self, name: str, value: Any, wanted: str) -> BadRequest:
        shown = quoted(value if isinstance(value, str) else json.dumps(value))
        return self.problem(f"{name} is {shown}. Write it as {wanted}.")


def _as_iso(text: str) -> str:
    """A day spelt another way, unless it leaves a part out or reads two ways, as 03/04/2026."""
    if ISO_DAY.match(text) or not SPELT_DAY.fullmatch(text):
        return text
    from dateutil.parser import parse

    try:
        one = parse(text, default=datetime(2000, 1, 1))
        other = parse(text, default=datetime(2004, 3, 2), dayfirst=not text[:4].isdigit())
    except (ValueError, OverflowError):
        return text
    return one.date().isoformat() if one == other and one.time() == time() else text
