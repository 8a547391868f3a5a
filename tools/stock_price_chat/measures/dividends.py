"""Dividends, each counted on its ex-dividend date, and their yield."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from mechsight_core.dates.spans import moved
from mechsight_core.markets.history import DAY, Dividend, NoData
from mechsight_core.period import ALL_TIME
from stock_price_chat.asks import Ask, Holding
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.line import Line
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.payouts import YEAR, in_year_to, lapses, recorded, restated
from stock_price_chat.figures.scope import Move, Scope
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import (
    PERCENT,
    Plain,
    amount_text,
    counted,
    day_text,
    fine,
    named,
    span_text,
)

MOST_PAYMENTS_SHOWN = 24  # in the knowledge
SPECIAL = 4  # times the usual payment; a final dividend is often three times an interim one
HALF_A_YEAR = 190 * DAY


def _payments(scope: Scope) -> Line:
    """In the currency that they were paid in, if that is one and no other is asked for."""
    history, paid = scope.window.history.without_spin_offs(), recorded(scope.window)
    currencies = {one.currency or history.currency for one in paid}
    if len(currencies) == 1 and not scope.ask.currency:
        history = replace(history, currency=currencies.pop())
    days, amounts = restated(paid, history, scope.market)
    form, splits = Plain(history.currency, "fine"), history.splits or ()
    return Line("dividend", form, days, amounts, splits, adds_up=True, is_payments=True).known()


def _growth(scope: Scope) -> Move:
    """A year's dividends against an earlier year's. "From 2019 to 2024" sets 2024 against 2019."""
    window, line = scope.window, scope.line_of("dividend")
    end, start = min(window.end, window.today), window.period.start
    window.bar_for(end)  # raises if the data does not reach that day
    if start is None or not window.is_range or start > moved(end, -1, "year"):
        base = moved(end, -1, "year")
    elif start <= ALL_TIME:
        base = date(line.day(0).year + 1, 12, 31) if len(line) else end
    else:
        base = date(start.year, 12, 31) if (start.month, start.day) == (1, 1) else start
    first, last = (line.as_traded(_last_year(scope, day).values.sum(), end) for day in (base, end))
    text = (
        f"from {line.form.text(first)} a share in {_year_text(base)} to {line.form.text(last)} "
        f"in {_year_text(end)}"
    )
    counts = [len(_last_year(scope, day)) for day in (base, end)]
    if counts[0] != counts[1]:
        text += f" ({counted(counts[0], 'payment')}, then {counts[1]})"
    return Move("yearly dividend", line.form, base, first, end, last, text)


def _a_holdings_is_income(ask: Ask) -> Ask:
    return replace(ask, series="dividend_income") if isinstance(ask.subject, Holding) else ask


@measure(
    "dividend",
    "series",
    "the latest, or a range's sum",
    phrases="""dividend, dividends, div, divs, divi, divvy, payout, payouts, distribution,
        distributions, pay|pays|paid out, quarterly|cash|regular dividend|payout|div, ex
        dividend|div, ex dividend|div date|dates, go|went|goes ex, pay|pays|paid
        shareholders|investors, pay|pays|paid its|their|to shareholders|investors|holders, dps,
        dividend payment|payments|check|cheque, pay|pays|paid per share, distribute, distributed,
        pay|pays|paying|paid per|a share, paying out""",
    examples=("IBM's dividends last year",),
    implies=_a_holdings_is_income,
    line=_payments,
    move=_growth,
    looks_back=True,
)
def dividend(scope: Scope) -> Figure:
    window, history = scope.window, scope.window.history.without_spin_offs()
    first, last = days_covered(window)
    paid = [one for one in recorded(window) if first <= one.day <= last]
    if not paid:
        statement = f"had no dividend {span_text(first, last)}, going by ex-dividend dates"
        if earlier := [one for one in recorded(window) if one.day < first]:
            statement += f"; the last before was {_payment_text(earlier[-1], history.currency)}"
        _note_capital_gains(window, first, last)
        return Figure(scope, 0.0, Plain(history.currency, "fine"), last, statement)
    if window.period.start is None:
        paid = paid[-1:]
    _note_capital_gains(window, window.period.start or paid[0].day, last)
    line, day = scope.line.between(paid[0].day, last), paid[-1].day
    if len(line) < len(paid):
        raise NoData("There is no exchange rate for some of those dividends. Ask about fewer days.")
    figure, currency = scope.quote(line, line.values.sum(), day), line.form.unit
    amounts = [line.as_traded(line.values[n], one.day) for n, one in enumerate(paid)]
    facts = [Fact(line.day(n), "dividend", fine(one), currency) for n, one in enumerate(amounts)]
    if len(paid) == 1:
        lead = "last paid" if window.period.start is None else "paid"
        statement = f"{lead} a dividend of {_payment_text(Dividend(day, amounts[0]), currency)}"
    else:
        total = figure.value or 0
        statement = (
            f"paid {amount_text(total, currency)} a share in {len(paid)} dividends with "
            f"ex-dividend dates {span_text(paid[0].day, day)}"
        )
        facts = [*facts[-MOST_PAYMENTS_SHOWN:], Fact(day, "dividend_total", total, currency)]
    if history.splits_between(paid[0].day, day):
        as_paid = line.form.text(sum(amounts))
        statement += f", adjusted for the splits between them ({as_paid} as declared)"
    if figure.split_adjusted is not None:
        statement += f" ({line.form.text(figure.split_adjusted)} adjusted for later splits)"
    return replace(figure, statement=statement, facts=tuple(facts))


def _trailing(scope: Scope, payments: Line) -> Line:
    """The sum of the year to each trading day, once the data covers a year."""
    days, so_far = scope.arrays.days, np.append(0, np.cumsum(payments.values))
    sums = so_far[payments.days.searchsorted(days, "right")]
    sums = sums - so_far[lapses(payments.days).searchsorted(days, "right")]
    line = replace(
        payments, noun="yearly dividend", days=days, values=sums, adds_up=False, is_payments=False
    )
    return line if _is_whole_life(scope.window) else line.take(days >= days[:1] + YEAR - 7)


@measure(
    "annual_dividend",
    "series",
    "over 12 months",
    phrases="""annual|yearly|annualised|annualized|ttm|trailing dividend|payout|div, dividend
        rate, trailing 12|twelve month|months dividend|dividends""",
    absorbs=("dividend",),
    examples=("IBM's annual dividend",),
    line=lambda scope: _trailing(scope, scope.line_of("dividend")),
    move=_growth,
    looks_back=True,
)
def annual_dividend(scope: Scope) -> Figure:
    window = scope.window
    window.last()
    day = min(window.end, window.today)
    payments = _last_year(scope, day)
    figure = scope.quote(payments, payments.values.sum(), day)
    statement = (
        f"paid {figure.statement} a share in {counted(len(payments), 'dividend')} in "
        f"{_year_text(day)}"
    )
    return replace(figure, statement=statement)


def _yields(scope: Scope) -> Line:
    window = scope.window
    days, amounts = restated(recorded(window), window.history, scope.market)
    paid = _trailing(scope, Line("dividend", PERCENT, days, amounts).known())
    closes = scope.arrays.close[len(scope.arrays.close) - len(paid) :]
    return replace(paid, noun="dividend yield", values=paid.values / closes * 100)


@measure(
    "yield",
    "series",
    "over 12 months",
    phrases="""yield, yields, yielding, dividend|div|distribution|trailing|ttm yield|yields,
        trailing|ttm dividend yield, trailing 12|twelve month|months yield, trailing 12|twelve
        month|months dividend yield, as a percent|percentage of the|its price, as a
        percent|percentage of the|its share|stock price""",
    absorbs=("dividend", "annual_dividend", "return"),
    examples=("IBM's dividend yield",),
    line=_yields,
    looks_back=True,
    noun="dividend yield",
)
def dividend_yield(scope: Scope) -> Figure:
    bar = scope.window.last()
    _require_a_year(scope.window, bar.day)
    figure, payments = scope.latest(), scope.line_of("dividend")
    payments, text = payments.take(in_year_to(bar.day, payments.days)), payments.form.text
    if not len(payments):
        statement = f"{figure.statement}: it paid no dividend over the year before"
        return replace(figure, statement=statement, details={"dividends": 0.0})
    paid, most = (payments.as_traded(one(payments.values), bar.day) for one in (np.sum, np.max))
    statement = (
        f"{figure.statement}: {text(paid)} a share in {counted(len(payments), 'dividend')} over "
        f"the year before, on a close of {scope.window.quoting.text(bar.close)}"
    )
    aside, events = "", scope.window.history.splits_between(payments.day(0), bar.day)
    if spin_offs := [one for one in events if not one.terms]:
        spun_off = day_text(spin_offs[-1].day)
        aside = f"The yield scales down those paid before the spin-off of {spun_off}."
    elif len(payments) > 2 and payments.values.max() > SPECIAL * np.median(payments.values):
        rest = PERCENT.text((figure.value or 0) * (1 - most / paid))
        aside = f"Without its one large payment of {text(most)}, that is {rest}."
    elif bar.day - payments.day(-1) > HALF_A_YEAR:
        aside = f"Its last ex-dividend date was {day_text(payments.day(-1))}."
    return replace(figure, statement=statement, aside=aside, details={"dividends": fine(paid)})


def days_covered(window: Window) -> tuple[date, date]:
    """The days asked for that the data covers; for "the latest", all of them."""
    start, last = window.period.start, min(window.end, window.today)
    if start is not None and window.is_range:
        covered_from = window.bars()[0].day
        return (covered_from if covered_from == window.history.bars[0].day else start), last
    window.bar_for(last)  # raises if the data does not reach that day
    return start or window.history.bars[0].day, max(last, start or last)


def _last_year(scope: Scope, day: date) -> Line:
    _require_a_year(scope.window, day)
    first, payments = moved(day, -1, "year") + DAY, scope.line_of("dividend")
    if (first.month, first.day) == (1, 1):
        return payments.between(first, day)
    return payments.take(in_year_to(day, payments.days))


def _require_a_year(window: Window, day: date) -> None:
    first = window.history.bars[0].day
    if first > moved(day, -1, "year") + 8 * DAY and not _is_whole_life(window):
        raise NoData(
            f"The data for {named(window.listing)} starts on {day_text(first)}, so it lacks the "
            f"dividends of {_year_text(day)}. Ask about a later year."
        )


def _is_whole_life(window: Window) -> bool:
    history = window.history
    return bool(history.listed_on and history.bars[0].day <= history.listed_on + 7 * DAY)


def _year_text(last: date) -> str:
    return str(last.year) if (last.month, last.day) == (12, 31) else f"the year to {day_text(last)}"


def _note_capital_gains(window: Window, first: date, last: date) -> None:
    gains: Sequence[Dividend] = window.history.capital_gains
    if paid := [one.amount for one in gains if first <= one.day <= last]:
        window.notes.append(
            f"{window.listing.symbol} also paid out a capital gain of "
            f"{amount_text(fine(sum(paid)), window.history.currency)} a share, which is not "
            "counted as a dividend."
        )


def _payment_text(paid: Dividend, currency: str | None) -> str:
    amount = amount_text(fine(paid.amount), paid.currency or currency)
    return f"{amount} a share, with an ex-dividend date of {day_text(paid.day)}"
