"""What a company reported, by fiscal quarter and year."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, cast

from mechsight_core.dates.spans import month_end, moved
from mechsight_core.markets.fundamentals import Item, Per, Reported, Statement
from mechsight_core.markets.history import DAY, NoData
from mechsight_core.period import ALL_TIME, Period
from stock_price_chat.asks import Ask, Holding
from stock_price_chat.figures.figure import Figure, Row
from stock_price_chat.figures.measure import measure, series_of
from stock_price_chat.figures.scope import Move, Scope
from stock_price_chat.measures.company import as_of_today, fundamentals, given
from stock_price_chat.wording import MOVE, PERCENT, Plain, a_or_an, day_text

MARGINS: dict[str, Item] = {
    "gross_margin": "gross_profit",
    "operating_margin": "operating_income",
    "net_margin": "net_income",
}
A_YEAR = range(360, 372)  # days
SLACK = 15 * DAY  # a fiscal period may end a few days off the month's end


def _listed_by_period(ask: Ask) -> Ask:
    """Their table is their history, and each row has its growth."""
    if ask.series == "net_income" and isinstance(ask.subject, Holding):
        return replace(ask, series="profit")
    if ask.stat == "history":
        ask = replace(ask, stat=None, per=ask.per or ask.step or "quarter")
    is_growth = ask.derive in ("return", "change") and not ask.stat
    return replace(ask, derive=None) if ask.per and is_growth else ask


def _growth(scope: Scope) -> Move:
    """The last period against the first, or if there is one only, against a year before."""
    *earlier, last = _reported(scope)
    start, end = scope.window.period.start or ALL_TIME, scope.window.end
    base = earlier[0].end if earlier else moved(last.end, -1, "year")
    if scope.window.period.from_start_close and (start.month, start.day) != (1, 1):
        base = moved(last.end, -max(1, round((end - start).days / 365)), "year")  # "over 3 years"
    elif earlier and start > ALL_TIME:  # never from a later period than the one asked for
        while (before := moved(base, -last.months, "month")) >= start:
            base = before
    found = _statement(scope, "year" if last.months == 12 else "quarter")
    first, form = found.ending_within(base - SLACK, base + SLACK)[0], _form(scope, last)
    text = " to ".join(f"{form.text(one.value)} in the {_name(one)}" for one in (first, last))
    noun = series_of(scope.ask).noun
    return Move(noun, form, first.end, first.value, last.end, last.value, f"from {text}")


BY_PERIOD: dict[str, Any] = {
    "meaning": "by fiscal period",
    "takes": ("step", "per", "limit"),
    "implies": _listed_by_period,
    "needs_yahoo": True,
}
REPORTED = {**BY_PERIOD, "move": _growth}  # a margin's growth would pass for percentage points


@measure(
    "eps",
    "series",
    phrases="""eps, earnings|profit|loss per|a share, diluted|trailing|ttm eps, earn|earned
        per|a share""",
    examples=("IBM's EPS",),
    noun="EPS",
    **REPORTED,
)
def eps(scope: Scope) -> Figure:
    ask = scope.ask
    if _is_trailing_year(scope):
        scope = replace(scope, window=replace(scope.window, period=Period()))
    elif ask.when.start or ask.step or ask.per or ask.limit:
        return accounts(scope)
    now = as_of_today(scope).snapshot()
    value, form = given(scope, now.eps), Plain(now.currency, "fine")
    statement = (
        f"had EPS of {form.text(value)} over the last twelve months reported, as of "
        f"{day_text(now.day)}"
    )
    return Figure(scope, value, form, now.day, statement)


@measure(
    "net_margin",
    "series",
    phrases="margin, margins, net|profit margin|margins, net profit|income margin|margins",
    examples=("IBM's net margin by quarter",),
    **BY_PERIOD,
)
@measure(
    "operating_margin",
    "series",
    phrases="operating|ebit margin|margins, operating profit|income margin|margins",
    examples=("IBM's operating margin by quarter",),
    **BY_PERIOD,
)
@measure(
    "gross_margin",
    "series",
    phrases="gross margin|margins, gross profit margin|margins",
    examples=("IBM's gross margin by quarter",),
    **BY_PERIOD,
)
@measure(
    "free_cash_flow",
    "series",
    phrases="free cash flow|flows, free cashflow, fcf",
    examples=("IBM's free cash flow",),
    **REPORTED,
)
@measure(
    "ebitda", "series", phrases="ebitda", examples=("IBM's EBITDA",), noun="EBITDA", **REPORTED
)
@measure(
    "net_income",
    "series",
    phrases="""net income|profit|profits|earnings|loss, bottom line, earnings, company
        profit|profits, how profitable, profitable""",
    examples=("IBM's net income by quarter",),
    **REPORTED,
)
@measure(
    "operating_income",
    "series",
    phrases="operating income|profit|profits|earnings, ebit",
    examples=("IBM's operating income",),
    **REPORTED,
)
@measure(
    "gross_profit",
    "series",
    phrases="gross profit|profits|income",
    examples=("IBM's gross profit",),
    **REPORTED,
)
@measure(
    "revenue",
    "series",
    phrases="revenue, revenues, sales, top line, total|net revenue|sales",
    examples=("IBM's revenue by quarter",),
    **REPORTED,
)
def accounts(scope: Scope) -> Figure:
    periods = _twelve_months(scope) or _reported(scope)
    last, noun = periods[-1], series_of(scope.ask).noun
    form, name = _form(scope, last), _name(last, is_trailing=_is_trailing_year(scope))
    what = a_or_an(noun) if scope.ask.series in MARGINS else noun
    statement = f"reported {what} of {form.text(last.value)} for the {name}"
    figure = Figure(scope, form.rounded(last.value), form, last.end, statement)
    if len(periods) == 1:
        return replace(figure, basis=last.months)
    rows = tuple(map(partial(_row, form), periods, (None, *periods)))
    first = scope.window.period.start or ALL_TIME
    is_short = ALL_TIME < first <= moved(periods[0].end, -last.months, "month")
    aside = "Yahoo Finance has no earlier ones." * (is_short or len(rows) < (scope.ask.limit or 0))
    statement = f": {noun} for each fiscal {'year' if last.months == 12 else 'quarter'}"
    return replace(figure, statement=statement, aside=aside, rows=rows)


def _row(form: Plain, period: Reported, before: Reported | None) -> Row:
    text = form.text(period.value)
    is_next = before and moved(before.end, period.months, "month") + SLACK >= period.end
    if before and is_next and before.value > 0 and form != PERCENT:
        text += f" ({MOVE.text((period.value / before.value - 1) * 100)} on the one before)"
    return Row(_name(period), period.end, form.rounded(period.value), text)


def _reported(scope: Scope) -> tuple[Reported, ...]:
    """The fiscal periods that end within the days asked for."""
    ask, (first, last) = scope.ask, _days(scope)
    is_long = ask.when.start is not None and (last - first).days >= A_YEAR.start
    step = ask.per or ask.step or ("year" if is_long else "quarter")
    if step not in ("quarter", "year"):
        raise NoData("Companies report by quarter and by year. Ask for one of those.")
    if _is_trailing_year(scope):
        return (_statement(scope, "year").latest(),)
    if ask.when.start or ask.per or ask.limit:
        return _statement(scope, step).ending_within(first, last)[-(ask.limit or 0) :]
    try:
        found = _statement(scope, step)
    except NoData:
        if ask.step:
            raise
        found = _statement(scope, "year")  # many companies outside the US have no quarters
    return (found.latest(),)


def _days(scope: Scope) -> tuple[date, date]:
    """A fiscal year is numbered by the year that it ends in, and its quarters count back."""
    first, last = scope.window.period.start or date.min, month_end(scope.window.end)
    if not scope.ask.is_fiscal or (last - first).days >= A_YEAR.start:
        return first, last
    years = fundamentals(scope).statement("revenue", "year")
    early = 12 - max([*(one.end for one in years.periods), *years.unsure], default=date.max).month
    return moved(first, -early, "month"), month_end(moved(last, -early, "month"))


def _is_trailing_year(scope: Scope) -> bool:
    """As "TTM" and "over the past year" are."""
    ask, window = scope.ask, scope.window
    start, is_recent = window.period.start, window.end >= window.today - DAY
    if ask.step or ask.per or ask.limit or not (start and window.period.from_start_close):
        return False
    return is_recent and (window.end - start).days in A_YEAR


def _twelve_months(scope: Scope) -> tuple[Reported, ...]:
    """The last four quarters as one period, if that is asked for and they are all there."""
    if not _is_trailing_year(scope):
        return ()
    with suppress(NoData):
        found = _statement(scope, "quarter", summed=4).latest()
        return (found,)
    return ()


def _statement(scope: Scope, per: Per, summed: int = 1) -> Statement:
    """Each period is the sum of the `summed` that end with it."""

    def line(item: Item) -> Statement:
        found = fundamentals(scope).statement(item, per)
        periods = tuple(_converted(scope, one) for one in found.periods)
        return replace(found, periods=_running_sums(periods, summed))

    name = series_of(scope.ask).name
    if name not in MARGINS:
        return line(cast(Item, name))
    profits, revenues = line(MARGINS[name]), {x.end: x.value for x in line("revenue").periods}
    margins = (
        replace(one, value=one.value / revenues[one.end] * 100)
        for one in profits.periods
        if revenues.get(one.end, 0) > 0
    )
    return replace(profits, periods=tuple(margins))


def _converted(scope: Scope, period: Reported) -> Reported:
    if (wanted := scope.ask.currency) in (None, period.currency):
        return period
    rate = scope.market.rate(period.currency, wanted, period.end)
    scope.window.notes.append(
        f"The accounts are converted from {period.currency} at the rate of each period's last day."
    )
    return replace(period, value=period.value * rate, currency=wanted)


def _running_sums(periods: tuple[Reported, ...], count: int) -> tuple[Reported, ...]:
    runs = (periods[end - count : end] for end in range(count, len(periods) + 1))
    return tuple(
        replace(run[-1], months=sum(x.months for x in run), value=sum(x.value for x in run))
        for run in runs
        if moved(run[0].end, sum(x.months for x in run[1:]), "month") + SLACK >= run[-1].end
    )


def _form(scope: Scope, period: Reported) -> Plain:
    if scope.ask.series in MARGINS:
        return PERCENT
    return Plain(period.currency, "fine" if scope.ask.series == "eps" else "large")


def _name(period: Reported, *, is_trailing: bool = False) -> str:
    names = {3: "quarter"} if is_trailing else {3: "quarter", 12: "fiscal year"}
    return f"{names.get(period.months, f'{period.months} months')} ended {day_text(period.end)}"
