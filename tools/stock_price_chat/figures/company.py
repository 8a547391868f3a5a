"""Figures about the company behind the price: dividends, splits and market cap."""

from datetime import date

from mechsight_core.markets.history import DAY, Dividend, NoData
from mechsight_core.markets.restate import whole_currency
from mechsight_core.markets.source import PriceSource
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import (
    amount_text,
    day_text,
    fine,
    large_text,
    listed,
    named,
    span_text,
    split_text,
    weekday_text,
)

MOST_PAYMENTS_SHOWN = 24  # in the knowledge


def dividend(window: Window) -> Figure:
    """The latest, or the sum over the days asked for. Each counts on its ex-dividend date."""
    history, currency = window.history.without_spin_offs(), window.history.currency
    if history.dividends is None:
        raise _not_recorded(window, "dividends")
    first, last = _days(window)
    paid = [one for one in history.dividends if first <= one.day <= last]
    if not paid:
        statement = f"had no dividend {span_text(first, last)}, going by ex-dividend dates"
        if earlier := [one for one in history.dividends if one.day < first]:
            statement += f"; the last before was {_payment_text(earlier[-1], currency)}"
        return Figure(
            window, 0.0, currency, last, statement, (Fact(last, "dividend", 0, currency),)
        )
    if window.period.start is None:
        paid = paid[-1:]
    day = paid[-1].day
    total = fine(sum(one.amount / history.split_factor(one.day, day) for one in paid))
    facts = [Fact(one.day, "dividend", fine(one.amount), currency) for one in paid]
    if len(paid) == 1:
        lead = "last paid" if window.period.start is None else "paid"
        statement = f"{lead} a dividend of {_payment_text(paid[0], currency)}"
    else:
        statement = (
            f"paid {amount_text(total, currency)} a share in {len(paid)} dividends with "
            f"ex-dividend dates {span_text(paid[0].day, day)}"
        )
        facts = [*facts[-MOST_PAYMENTS_SHOWN:], Fact(day, "dividend_total", total, currency)]
    if history.splits_between(paid[0].day, day):
        as_paid = amount_text(fine(sum(one.amount for one in paid)), currency)
        statement += f", in the shares of the last of them ({as_paid} as declared, across a split)"
    adjusted = None
    if history.splits_between(day, window.today):
        adjusted = fine(total / history.split_factor(day))
        statement += f" ({amount_text(adjusted, currency)} adjusted for later splits)"
    return Figure(window, total, currency, day, statement, tuple(facts), split_adjusted=adjusted)


def split(window: Window) -> Figure:
    if window.history.splits is None:
        raise _not_recorded(window, "splits")
    first, last = _days(window)
    events = window.history.splits_between(first - DAY, last)
    splits = [one for one in events if one.terms]
    if others := [one for one in events if not one.terms][-3:]:
        booked = listed([f"a {split_text(one)} on {day_text(one.day)}" for one in others])
        window.notes.append(f"The data for {window.listing.symbol} also records {booked}.")
    if not splits:
        return Figure(window, None, "ratio", last, f"had no split {span_text(first, last)}", ())
    latest, *earlier = reversed(splits)
    statement = f"had a {split_text(latest)} on {day_text(latest.day)}"
    if earlier:
        before = listed([f"a {split_text(one)} on {day_text(one.day)}" for one in earlier])
        statement += f", and before that {before}"
    facts = tuple(Fact(one.day, "split", one.ratio, None) for one in splits)
    return Figure(window, latest.ratio, "ratio", latest.day, statement, facts)


def market_cap(window: Window, source: PriceSource) -> Figure:
    bar, history = window.last(), window.history
    count = source.share_count(history, bar.day)
    currency, per_unit = whole_currency(history.currency)
    value = round(count * bar.close / per_unit)
    statement = (
        f"had a market cap of about {large_text(value, currency)} on {weekday_text(bar.day)}"
    )
    if window.listing.kind == "stock":
        window.notes.append("That counts every class of share.")
    facts = (
        Fact(bar.day, "close", window.quoting.rounded(bar.close), history.currency),
        Fact(bar.day, "shares", round(count), None),
        Fact(bar.day, "market_cap", value, currency),
    )
    return Figure(window, value, currency, bar.day, statement, facts)


def _days(window: Window) -> tuple[date, date]:
    """The days asked for that the data covers; for "the latest", all of them."""
    start, last = window.period.start, min(window.end, window.today)
    if start is not None and window.is_range:
        covered_from = window.bars()[0].day
        return (covered_from if covered_from == window.history.bars[0].day else start), last
    window.bar_for(last)  # raises if the data does not reach that day
    return start or window.history.bars[0].day, max(last, start or last)


def _payment_text(paid: Dividend, currency: str | None) -> str:
    amount = amount_text(fine(paid.amount), currency)
    return f"{amount} a share, with an ex-dividend date of {day_text(paid.day)}"


def _not_recorded(window: Window, what: str) -> NoData:
    return NoData(
        f"The data does not record the {what} of {named(window.listing)}. Ask for prices."
    )
