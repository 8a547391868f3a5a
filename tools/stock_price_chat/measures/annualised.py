"""Growth as a rate a year."""

from dataclasses import replace

import numpy as np

from mechsight_core.markets.history import NoData
from stock_price_chat.asks import Ask
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.holdings import KEPT, outcome, total_worth
from stock_price_chat.measures.returns import (
    DAYS_A_YEAR,
    beside_dividends,
    from_above_zero,
    move_figure,
    mover,
    percent_of,
)
from stock_price_chat.wording import (
    MOVE,
    moved_text,
)


def _is_yearly_already(ask: Ask) -> Ask:
    return replace(ask, step=None, per=None) if "year" in (ask.step, ask.per) else ask


@measure(
    "annualised",
    "stat",
    "compound, or internal rate",
    phrases="""annualised, annualized, annualise, annualize, cagr, p a, per annum, compound,
        compounded, geometric mean|average, geometric mean|average annual|yearly return,
        compounding, compound|compounded annual growth|return, compound|compounded annual growth
        rate, average annual|yearly return|returns|growth|gain, annual|yearly growth rate, annual
        rate of return, irr, annualized|annualised rate, compounds, compound|compounded rate, growth
        rate, yearly|annual rate, yearly|annual basis""",
    absorbs=("average", "return"),
    undated="all",
    examples=("IBM's annualised return over the past 3 years",),
    is_gain=True,
    takes=("dividends",),
    implies=_is_yearly_already,
    noun="annualised return",
)
def annualised(scope: Scope) -> Figure:
    if scope.positions:
        return _rate_of_holding(scope)
    move, dividends = from_above_zero(scope), scope.ask.dividends
    years = (move.last_day - move.base_day).days / DAYS_A_YEAR

    def rate(dividends: str | None) -> float:
        growth = np.float64(1 + percent_of(scope, move, dividends) / 100)
        return float(growth ** (1 / np.float64(years)) - 1) * 100

    percent = rate(dividends)
    statement = (
        f"{mover(move)}{moved_text(percent)} a year{KEPT.get(dividends or '', '')}, compounded "
        f"over {years:.1f} years, {move.text} "
        f"({MOVE.text(percent_of(scope, move, dividends))} in all)"
    )
    if years < 0.98:
        scope.window.notes.append("That scales less than a year up to a whole one.")
    figure = move_figure(scope, move, MOVE.rounded(percent), statement)
    if (total := beside_dividends(scope, lambda: rate("reinvested"), percent)) is None:
        return figure
    aside = f"With dividends reinvested it {moved_text(total)} a year."
    return replace(figure, aside=aside, with_dividends=MOVE.rounded(total))


def _rate_of_holding(scope: Scope) -> Figure:
    """The internal rate of return: the one at which every purchase grows into the final worth."""
    whole, positions = outcome(scope, "return"), scope.positions
    end = np.datetime64(whole.trading_day)
    spent = np.concatenate([one.spent[one.spent > 0] for one in positions])
    days = np.concatenate([end - one.days[one.spent > 0] for one in positions]).astype(float)
    if not days.any():
        raise NoData("A rate a year needs the day of the purchase. Say when it was bought.")

    def rate(dividends: str | None) -> float:
        worth, low, high = total_worth(scope, dividends), -20.0, 20.0  # logs of a year's growth
        while high - low > 1e-10:
            middle = (low + high) / 2
            is_short = spent @ np.exp(middle * days / DAYS_A_YEAR) < worth
            low, high = (middle, high) if is_short else (low, middle)
        return MOVE.rounded(float(np.expm1(low)) * 100)

    percent = rate(scope.ask.dividends)
    total = None if whole.with_dividends is None else rate("reinvested")
    statement = f"{whole.statement}; that is {MOVE.text(percent)} a year, compounded"
    aside = "" if total is None else f"With dividends reinvested it is {MOVE.text(total)} a year."
    facts = (*(whole.facts or ()), Fact(whole.trading_day, "annualised", percent, None))
    return replace(
        whole, value=percent, statement=statement, aside=aside, with_dividends=total, facts=facts
    )
