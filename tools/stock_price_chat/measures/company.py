"""The company behind the price: its splits, its size, and what only Yahoo knows of it."""

from dataclasses import replace
from datetime import date
from typing import cast

from mechsight_core.dates.spans import month_end, moved
from mechsight_core.markets.fundamentals import Fundamentals, Item, Per, Reported, Snapshot
from mechsight_core.markets.history import DAY, NoData
from mechsight_core.markets.units import whole_currency
from stock_price_chat.figures.figure import Fact, Figure, Row
from stock_price_chat.figures.measure import MEASURES, Measure, measure
from stock_price_chat.figures.payouts import not_recorded
from stock_price_chat.figures.scope import Move, Scope
from stock_price_chat.measures.dividends import days_covered
from stock_price_chat.wording import (
    RATIO,
    Plain,
    counted,
    day_text,
    listed,
    named,
    span_text,
    split_text,
    weekday_text,
)

COUNT = Plain("shares", "large")


@measure(
    "split",
    "series",
    "ratios and days",
    phrases="""split, splits, splitting, reverse|stock|share split|splits, split ratio, splits
        history, how many for one|1""",
    examples=("When did Apple split?",),
    looks_back=True,
    noun="stock split",
)
def split(scope: Scope) -> Figure:
    window = scope.window
    if window.history.splits is None:
        raise not_recorded(window, "splits")
    first, last = days_covered(window)
    events = window.history.splits_between(first - DAY, last)
    splits = [one for one in events if one.terms]
    if others := [one for one in events if not one.terms][-3:]:
        booked = listed([f"a {split_text(one)} on {day_text(one.day)}" for one in others])
        window.notes.append(f"The data for {window.listing.symbol} also records {booked}.")
    if not splits:
        return Figure(scope, None, RATIO, last, f"had no split {span_text(first, last)}")
    latest, *earlier = reversed(splits)
    statement = f"had a {split_text(latest)} on {day_text(latest.day)}"
    if earlier:
        before = listed([f"a {split_text(one)} on {day_text(one.day)}" for one in earlier])
        statement += f", and before that {before}"

    if first < last:
        window.notes.append(f"That makes {counted(len(splits), 'split')} {span_text(first, last)}.")
    facts = tuple(Fact(one.day, "split", one.ratio, None) for one in splits)
    return Figure(scope, latest.ratio, RATIO, latest.day, statement, facts=facts)


@measure(
    "market_cap",
    "series",
    "all share classes",
    phrases="""market|mkt
        cap|caps|capitalization|capitalisation|capitalizations|capitalisations|value|values|valuation|worth,
        marketcap, mcap, mktcap, cap, capitalization, capitalisation, valuation, valuations,
        whole|entire company|business, company worth|value|valued, more|most valuable, how valuable,
        equity value, company size, as a company|whole|business, net worth, worth
        altogether|overall, market size""",
    examples=("IBM's market cap",),
    is_live=True,
    needs_yahoo=True,
)
def market_cap(scope: Scope) -> Figure:
    window = scope.window
    bar, history = window.last(), window.history
    if scope.ask.currency:  # the count rests on prices as they are quoted
        history = scope.market.window(window.listing, window.period, bar.day).history
    count = scope.market.source.share_count(history, bar.day)
    currency, per_unit = whole_currency(window.history.currency)
    value, form = round(count * bar.close / per_unit), Plain(currency, "large")
    size = "net assets" if window.listing.kind in ("etf", "fund") else "a market cap"
    statement = f"had {size} of about {form.text(value)} on {weekday_text(bar.day)}"
    if window.listing.kind == "stock":
        window.notes.append("That counts every class of share.")
    facts = (
        Fact(bar.day, "close", window.quoting.rounded(bar.close), window.history.currency),
        Fact(bar.day, "shares", round(count), None),
        Fact(bar.day, "market_cap", value, currency),
    )
    return Figure(scope, value, form, bar.day, statement, facts=facts)


@measure(
    "shares_outstanding",
    "series",
    "today's",
    phrases="""shares outstanding, outstanding shares, share count, shares in issue, shares are
        outstanding|there, outstanding, number of shares outstanding""",
    examples=("IBM's shares outstanding",),
    absorbs=("count",),
    noun="share count",
    needs_yahoo=True,
)
def shares_outstanding(scope: Scope) -> Figure:
    now = _today(scope).snapshot()
    shares = _given(scope, now.shares)
    statement = f"had {COUNT.text(shares)} outstanding in this class on {day_text(now.day)}"
    return Figure(scope, round(shares), COUNT, now.day, statement)


@measure(
    "pe",
    "series",
    "today's",
    phrases="""pe, p e, pe|earnings ratio|multiple, p e ratio|multiple, price to earnings, price
        to earnings ratio|multiple, price earnings, price earnings ratio, trailing pe, trailing
        p e, times earnings""",
    examples=("IBM's P/E",),
    noun="P/E",
    needs_yahoo=True,
)
def pe(scope: Scope) -> Figure:
    now = _today(scope).snapshot()
    return _multiple(scope, now, now.pe, now.eps, "the last twelve months' earnings")


@measure(
    "forward_pe",
    "series",
    "today's",
    phrases="""forward|fwd pe, forward|fwd p e, forward|fwd pe ratio, forward|fwd p e ratio,
        forward price to earnings, forward multiple""",
    examples=("IBM's forward P/E",),
    noun="forward P/E",
    looks_ahead=True,
    needs_yahoo=True,
)
def forward_pe(scope: Scope) -> Figure:
    now = _today(scope).snapshot()
    basis = "analysts' estimate for the next fiscal year"
    return _multiple(scope, now, now.forward_pe, now.forward_eps, basis)


def _growth(scope: Scope) -> Move:
    """The last period against the first, or if there is one only, against a year before."""
    *earlier, last = _reported(scope)
    if not earlier:
        accounts = _fundamentals(scope).statement(_item(scope), _per(last))
        year_before = moved(last.end, -1, "year")
        earlier = list(accounts.ending_within(year_before - 15 * DAY, year_before + 15 * DAY))
    first, form = earlier[0], _form(scope, last)
    text = (
        f"from {form.text(first.value)} in {_period_text(first)} to {form.text(last.value)} in "
        f"{_period_text(last)}"
    )
    noun = MEASURES[_item(scope)].noun
    return Move(noun, form, first.end, first.value, last.end, last.value, text)


ACCOUNTS = {"takes": ("step", "per", "limit"), "move": _growth, "needs_yahoo": True}


@measure(
    "eps",
    "series",
    "by fiscal period",
    phrases="""eps, earnings|profit|loss per|a share, diluted|trailing|ttm eps, earn|earned
        per|a share""",
    examples=("IBM's EPS",),
    noun="EPS",
    **ACCOUNTS,
)
def eps(scope: Scope) -> Figure:
    ask = scope.ask
    if ask.when.start or ask.step or ask.per or ask.limit or ask.offset:
        return accounts(scope)
    now = _today(scope).snapshot()
    value, form = _given(scope, now.eps), Plain(now.currency, "fine")
    statement = (
        f"had EPS of {form.text(value)} over the last twelve months reported, as of "
        f"{day_text(now.day)}"
    )
    return Figure(scope, value, form, now.day, statement)


@measure(
    "revenue",
    "series",
    "by fiscal period",
    phrases="revenue, revenues, sales, top line, total|net revenue|sales",
    examples=("IBM's revenue",),
    **ACCOUNTS,
)
@measure(
    "gross_profit",
    "series",
    "by fiscal period",
    phrases="gross profit|profits|income",
    examples=("IBM's gross profit",),
    **ACCOUNTS,
)
@measure(
    "operating_income",
    "series",
    "by fiscal period",
    phrases="operating income|profit|profits|earnings, ebit",
    examples=("IBM's operating income",),
    **ACCOUNTS,
)
@measure(
    "net_income",
    "series",
    "by fiscal period",
    phrases="""net income|profit|profits|earnings|loss, bottom line, earnings, company
        profit|profits, how profitable""",
    examples=("IBM's net income",),
    **ACCOUNTS,
)
def accounts(scope: Scope) -> Figure:
    *earlier, last = periods = _reported(scope)
    noun, form = MEASURES[_item(scope)].noun, _form(scope, last)
    statement = f"reported {noun} of {form.text(last.value)} for {_period_text(last)}"
    figure = Figure(scope, form.rounded(last.value), form, last.end, statement)
    if not earlier:
        return figure
    rows = tuple(
        Row(_period_text(one)[4:], one.end, form.rounded(one.value), form.text(one.value))
        for one in periods
    )
    statement = f": {noun} for each fiscal {_per(last)} that Yahoo Finance has of that period"
    return replace(figure, statement=statement, rows=rows)


@measure(
    "earnings_date",
    "series",
    "the next",
    phrases="""earnings date|day|call|release|report|announcement, next earnings, next earnings
        date|call|report|release, report|reports|reporting|announce|announces earnings|results,
        report next, next report|results""",
    examples=("IBM's next earnings date",),
    noun="next earnings date",
    looks_ahead=True,
    needs_yahoo=True,
)
def earnings_date(scope: Scope) -> Figure:
    report = _today(scope).next_earnings()
    when = f"on {weekday_text(report.day)}"
    if report.last_day > report.day:
        when = f"between {day_text(report.day)} and {day_text(report.last_day)}"
    statement = f"is next due to report earnings {when}"
    if report.is_estimate:
        statement += ", by an estimate that the company has not confirmed"
    return Figure(scope, None, RATIO, report.day, statement)


@measure(
    "price_target",
    "series",
    "analysts'",
    phrases="""price target|targets, target price|prices, analyst|analysts|consensus target|targets,
        analyst|analysts|consensus price target|targets, analysts s target|targets, analysts
        think|expect|see|say, analyst|analysts, consensus, pt""",
    examples=("IBM's price target",),
    absorbs=("average",),
    looks_ahead=True,
    needs_yahoo=True,
)
def price_target(scope: Scope) -> Figure:
    targets = _today(scope).targets()
    form = replace(scope.window.quoting, currency=targets.currency)
    statement = f"had a mean price target of {form.text(targets.mean)} on {day_text(targets.day)}"
    if targets.analysts:
        statement += f", from {counted(targets.analysts, 'analyst')}"
    others = {"low": targets.low, "median": targets.median, "high": targets.high}
    details = {name: form.rounded(value) for name, value in others.items() if value}
    if details:
        statement += f" ({', '.join(f'{name} {form.text(one)}' for name, one in details.items())})"
    aside = "Targets are analysts' opinions of the price about twelve months ahead."
    value = form.rounded(targets.mean)
    return Figure(scope, value, form, targets.day, statement, aside, details=details)


def _fundamentals(scope: Scope) -> Fundamentals:
    if scope.ask.currency:
        raise NoData("A company's figures are given in their own currency. Ask without another.")
    return scope.market.source.fundamentals(scope.window.listing.symbol, scope.market.now)


def _today(scope: Scope) -> Fundamentals:
    window = scope.window
    if window.end < window.today - DAY or (window.is_range and not _measure(scope).looks_ahead):
        raise NoData(
            f"Yahoo Finance gives the {_measure(scope).noun} of {named(window.listing)} only as it "
            "stands now. Ask without a date."
        )
    return _fundamentals(scope)


def _measure(scope: Scope) -> Measure:
    return MEASURES[scope.ask.series or "close"]


def _given(scope: Scope, value: float | None) -> float:
    if value is None:
        raise NoData(
            f"Yahoo Finance gives no {_measure(scope).noun} for {named(scope.window.listing)}. "
            "Ask for its price."
        )
    return value


def _multiple(
    scope: Scope, now: Snapshot, ratio: float | None, earned: float | None, basis: str
) -> Figure:
    noun, day = _measure(scope).noun, day_text(now.day)
    if earned is not None and earned <= 0:
        loss = Plain(now.currency, "fine").text(earned)
        statement = f"had no {noun} on {day}: by {basis} it makes a loss, with EPS of {loss}"
        return Figure(scope, None, RATIO, now.day, statement)
    ratio = _given(scope, ratio)
    statement = f"had a {noun} of {RATIO.text(ratio)} on {day}, on {basis}"
    if earned:
        statement += f" of {Plain(now.currency, 'fine').text(earned)} a share"
    return Figure(scope, RATIO.rounded(ratio), RATIO, now.day, statement)


def _reported(scope: Scope) -> tuple[Reported, ...]:
    """The fiscal periods that end within the days asked for."""
    ask, period = scope.ask, scope.window.period
    first, last = period.start or date.min, month_end(scope.window.end)
    is_long = period.start is not None and (last - first).days >= 360
    step = ask.per or ask.step or ("year" if is_long else "quarter")
    if step not in ("quarter", "year"):
        raise NoData("Companies report by quarter and by year. Ask for one of those.")
    found = _fundamentals(scope).statement(_item(scope), step)
    if period.start is None and not (ask.per or ask.limit):
        return (found.latest(),)
    return found.ending_within(first, last)[-(ask.limit or 0) :]


def _item(scope: Scope) -> Item:
    return cast(Item, scope.ask.series)


def _per(period: Reported) -> Per:
    return "year" if period.months == 12 else "quarter"


def _form(scope: Scope, period: Reported) -> Plain:
    return Plain(period.currency, "fine" if _item(scope) == "eps" else "large")


def _period_text(period: Reported) -> str:
    name = {3: "quarter", 12: "fiscal year"}.get(period.months, f"{period.months} months")
    return f"the {name} ended {day_text(period.end)}"
