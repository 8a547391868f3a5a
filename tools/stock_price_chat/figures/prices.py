"""Figures read off the daily bars: prices, volume, an average, a history."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from mechsight_core.markets.history import Bar, NoData
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.window import Window
from stock_price_chat.wording import day_text, kinds_text, named, span_text, weekday_text


def close(window: Window) -> Figure:
    bar = window.last()
    verb = "is trading at" if window.is_live(bar.day) else "closed at"
    figure = _price(window, bar, "close", verb)
    if window.is_range and not window.is_live(bar.day):
        window.notes.append("That is the last close of the period.")
    return figure


def opening(window: Window) -> Figure:
    first = window.bars()[0]
    if window.is_range:
        window.notes.append("That is the first open of the period.")
    return _price(window, first, "open", "opened at")


def extreme(window: Window, field: str) -> Figure:
    """The day is picked in one size of share, or a split would make every old price a high."""
    bars = window.bars()
    comparable = _in_last_shares(window, bars)
    known = [n for n, bar in enumerate(comparable) if getattr(bar, field) is not None]
    if len(known) < len(bars):
        _note_unknown(window, field, len(bars) - len(known), len(bars))
    pick = max if field == "high" else min
    bar = bars[pick(known, key=lambda n: getattr(comparable[n], field))]
    figure = _price(window, bar, field, f"had a {field} of")
    if window.is_range:
        span = span_text(bars[0].day, bars[-1].day)
        figure = replace(figure, statement=f"{figure.statement}, its {field}est price {span}")
        if splits := window.history.splits_between(bars[0].day, bars[-1].day):
            window.notes.append(f"Days were compared after allowing for {kinds_text(splits)}.")
    return figure


def volume(window: Window) -> Figure:
    window = replace(window, history=window.history.without_spin_offs())
    bars = window.bars()
    volumes = [bar.volume for bar in _in_last_shares(window, bars) if bar.volume is not None]
    if not any(volumes) and window.listing.kind in ("index", "currency"):
        volumes = []  # Yahoo writes 0 where there is no such thing
    if len(volumes) < len(bars):
        _note_unknown(window, "volume", len(bars) - len(volumes), len(bars))
    total, last = round(sum(volumes)), bars[-1].day
    units = {"crypto": window.history.currency, "commodity": "contracts"}
    unit = units.get(window.listing.kind) or "shares"
    statement = f"had a volume of {total:,} {unit} {span_text(bars[0].day, last)}"
    if len(bars) > 1:
        statement += f", an average of {total / len(volumes):,.0f} a day"
    _note_last_shares(window, bars)
    return Figure(window, total, unit, last, statement, (Fact(last, "volume", total, None),))


def average(window: Window) -> Figure:
    bars = window.bars()
    mean, last = fmean(bar.close for bar in _in_last_shares(window, bars)), bars[-1].day
    _note_last_shares(window, bars)
    figure = _figure(window, bars[-1], "average", mean)
    days = f"{len(bars):,} trading day{'s' * (len(bars) > 1)}"
    statement = f"had an average close of {figure.statement} {span_text(bars[0].day, last)}"
    return replace(figure, statement=f"{statement}, over {days}")


def price_history(window: Window) -> Figure:
    bars = window.bars()
    if len(bars) == 1:
        return replace(_price(window, bars[0], "close", "closed at"), bars=bars)
    first, last, text = bars[0], bars[-1], window.quoting.text
    closes = [bar.close for bar in _in_last_shares(window, bars)]
    figure = _figure(window, last, "close", last.close)
    statement = (
        f"closed at {text(first.close)} on {day_text(first.day)} and at {figure.statement} on "
        f"{day_text(last.day)}; over those {len(bars):,} trading days its closes ran from "
        f"{text(min(closes))} to {text(max(closes))}"
    )
    if splits := window.history.splits_between(first.day, last.day):
        statement += f", allowing for {kinds_text(splits)}"
    return replace(figure, statement=statement, bars=bars)


def _note_last_shares(window: Window, bars: Sequence[Bar]) -> None:
    if splits := window.history.splits_between(bars[0].day, bars[-1].day):
        window.notes.append(
            f"For {window.listing.symbol} this allows for {kinds_text(splits)}: it counts in the "
            f"shares of {day_text(bars[-1].day)}."
        )


def _in_last_shares(window: Window, bars: Sequence[Bar]) -> list[Bar]:
    return window.history.adjusted(bars[0].day, bars[-1].day)


def _price(window: Window, bar: Bar, field: str, verb: str) -> Figure:
    if (price := getattr(bar, field)) is None:
        raise _unknown(window, field)
    figure = _figure(window, bar, field, price)
    return replace(figure, statement=f"{verb} {figure.statement} on {weekday_text(bar.day)}")


def _figure(window: Window, bar: Bar, metric: str, price: float) -> Figure:
    """Its statement is just the price, for the caller to build on."""
    quoting, currency = window.quoting, window.history.currency
    value, text, adjusted = quoting.rounded(price), quoting.text(price), None
    facts = [Fact(bar.day, metric, value, currency)]
    if later := window.history.splits_between(bar.day, window.today):
        adjusted = quoting.rounded(price / window.history.split_factor(bar.day))
        text += f" ({quoting.text(adjusted)} adjusted for later {kinds_text(later)})"
        facts.append(Fact(bar.day, f"{metric}_split_adjusted", adjusted, currency))
    return Figure(window, value, quoting.unit, bar.day, text, tuple(facts), split_adjusted=adjusted)


def _note_unknown(window: Window, field: str, unknown: int, days: int) -> None:
    if unknown == days:
        raise _unknown(window, field)
    window.notes.append(
        f"The data for {window.listing.symbol} lacks the {field} on {unknown:,} of the days."
    )


def _unknown(window: Window, field: str) -> NoData:
    return NoData(f"The data holds no {field} for {named(window.listing)} then. Ask for the close.")
