"""An answer as one HTML file with interactive charts, which needs no network."""

import json
from string import Template

import numpy as np

from mechsight.stock_view.curves import Curve, curves_of
from mechsight_core.package_data import read_data
from stock_price_chat import Answer

TENFOLD = 10
SHARED_SCALES = ("percent", "ratio", "count")


def chart_page(answer: Answer) -> str:
    data = {"question": answer.prompt, "answer": answer.text, "panels": _panels(answer)}
    # Inside a script element only "<" can end the data, and the page sets all of it as text.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(read_data(__package__, "chart.html")).safe_substitute(chart_data=text)


def _panels(answer: Answer) -> list[dict[str, object]]:
    """Curves share a panel where they can share an axis."""
    groups: dict[object, dict[object, Curve]] = {}
    is_comparison = len({figure.symbol for figure in answer.figures}) > 1
    for figure in answer.figures:
        curves = curves_of(figure)
        if is_comparison and len(curves) == 2 and curves[1].line.noun.startswith("with dividends"):
            del curves[figure.scope.ask.dividends != "reinvested"]
        for curve in curves:
            unit = curve.line.form.unit
            axis = (curve.is_bars, unit if curve.is_bars or unit in SHARED_SCALES else None)
            key = (curve.name, curve.line.day(0), curve.line.day(-1))
            groups.setdefault(axis, {})[key] = curve
    return [_panel(list(curves.values())) for curves in groups.values()]


def _panel(curves: list[Curve]) -> dict[str, object]:
    first = curves[0]
    is_level = not first.is_bars and first.line.form.unit not in SHARED_SCALES
    is_positive = is_level and all(curve.line.values.min() > 0 for curve in curves)
    is_paid_in = any(curve.line.noun == "sum put in" for curve in curves)
    growth = (one.line.values.max() / one.line.values.min() for one in curves)
    is_regular = is_paid_in and any(np.ptp(one.line.values) for one in curves[1::2])
    return {
        # Prices of different sizes and currencies share no axis, but their changes do.
        "asChange": is_positive and not is_paid_in and len({one.symbol for one in curves}) > 1,
        "log": bool(is_positive and not is_regular and max(growth) >= TENFOLD),
        "bars": first.is_bars,
        "lines": [_line(curve) for curve in curves],
    }


def _line(curve: Curve) -> dict[str, object]:
    line = curve.line
    return {
        "name": curve.name,
        "unit": line.form.unit or "",
        "adjusted": curve.adjusted,
        "marked": [day.isoformat() for day in curve.marked],
        "days": line.days.astype(str).tolist(),
        "values": [line.form.rounded(value) for value in line.values.tolist()],
    }
