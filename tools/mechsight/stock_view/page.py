"""An answer as one HTML file with an interactive chart, which needs no network."""

import json
from string import Template

from mechsight.stock_view.series import series_of
from mechsight_core.package_data import read_data
from stock_price_chat import Answer
from stock_price_chat.figures.figure import Figure
from stock_price_chat.wording import named


def chart_page(answer: Answer) -> str:
    lines = [line for line in map(_line, answer.figures) if line["days"]]
    data = {"question": answer.prompt, "answer": answer.text, "lines": lines}
    # Inside a script element only "<" can end the data, and the page sets all of it as text.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(read_data(__package__, "chart.html")).safe_substitute(chart_data=text)


def _line(figure: Figure) -> dict[str, object]:
    series = series_of(figure)
    return {
        "symbol": figure.symbol,
        "name": named(series.quoting.listing),
        "unit": series.quoting.unit or "",
        "adjusted": series.adjusted,
        "marked": figure.trading_day.isoformat(),
        "days": [bar.day.isoformat() for bar in series.bars],
        "closes": [series.quoting.rounded(bar.close) for bar in series.bars],
    }
