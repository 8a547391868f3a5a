"""The company as it stands: its size, its multiples, and what analysts expect."""

from dataclasses import replace

from mechsight_core.markets.fundamentals import Fundamentals, Snapshot
from mechsight_core.markets.history import DAY, NoData
from mechsight_core.markets.units import whole_currency
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.measure import measure, series_of
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import (
    RATIO,
    Plain,
    counted,
    day_text,
    named,
    weekday_text,
)

SHARES = Plain("shares", "large")
ESTIMATE = "analysts' estimate for the next fiscal year"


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
    now = as_of_today(scope).snapshot()
    shares = given(scope, now.shares)
    statement = f"had {SHARES.text(shares)} outstanding in this class on {day_text(now.day)}"
    return Figure(scope, round(shares), SHARES, now.day, statement)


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
    now = as_of_today(scope).snapshot()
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
    now = as_of_today(scope).snapshot()
    return _multiple(scope, now, now.forward_pe, now.forward_eps, ESTIMATE)


@measure(
    "forward_eps",
    "series",
    "today's",
    phrases="forward|fwd|expected|estimated eps, eps estimate|estimates|forecast",
    examples=("IBM's forward EPS",),
    noun="forward EPS",
    looks_ahead=True,
    needs_yahoo=True,
)
def forward_eps(scope: Scope) -> Figure:
    now = as_of_today(scope).snapshot()
    value, form = given(scope, now.forward_eps), Plain(now.currency, "fine")
    statement = (
        f"had a forward EPS of {form.text(value)} on {day_text(now.day)}, which is {ESTIMATE}"
    )
    return Figure(scope, value, form, now.day, statement)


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
    report = as_of_today(scope).next_earnings()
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
    absorbs=("average", "median", "highest", "lowest", "range"),  # it states them all
    looks_ahead=True,
    needs_yahoo=True,
)
def price_target(scope: Scope) -> Figure:
    targets = as_of_today(scope).targets()
    form = replace(scope.window.quoting, currency=targets.currency)
    statement = f"had a mean price target of {form.text(targets.mean)} on {day_text(targets.day)}"
    if targets.analysts:
        statement += f", from {counted(targets.analysts, 'analyst')}"
    others = {"low": targets.low, "median": targets.median, "high": targets.high}
    details = {name: form.rounded(value) for name, value in others.items() if value}
    if details:
        statement += f"; {', '.join(f'{name} {form.text(one)}' for name, one in details.items())}"
    aside = "Targets are analysts' opinions of the price about twelve months ahead."
    value = form.rounded(targets.mean)
    return Figure(scope, value, form, targets.day, statement, aside, details=details)


def fundamentals(scope: Scope) -> Fundamentals:
    return scope.market.source.fundamentals(scope.window.listing.symbol, scope.market.now)


def as_of_today(scope: Scope) -> Fundamentals:
    window, asked = scope.window, series_of(scope.ask)
    if window.end < window.today - DAY or (window.is_range and not asked.looks_ahead):
        raise NoData(
            f"Yahoo Finance gives the {asked.noun} of {named(window.listing)} only as it stands "
            "now. Ask without a date."
        )
    if scope.ask.currency not in (None, whole_currency(window.history.exchange.currency)[0]):
        raise NoData(f"The {asked.noun} is given in its own currency. Ask without another.")
    return fundamentals(scope)


def given(scope: Scope, value: float | None) -> float:
    if value is None:
        noun, name = series_of(scope.ask).noun, named(scope.window.listing)
        raise NoData(f"Yahoo Finance gives no {noun} for {name}. Ask for its price.")
    return value


def _multiple(
    scope: Scope, now: Snapshot, ratio: float | None, earned: float | None, basis: str
) -> Figure:
    noun, day = series_of(scope.ask).noun, day_text(now.day)
    if earned is not None and earned <= 0:
        loss = Plain(now.currency, "fine").text(earned)
        statement = f"had no {noun} on {day}: by {basis} it makes a loss, with EPS of {loss}"
        return Figure(scope, None, RATIO, now.day, statement)
    ratio = given(scope, ratio)
    statement = f"had a {noun} of {RATIO.text(ratio)} on {day}, on {basis}"
    if earned:
        statement += f" of {Plain(now.currency, 'fine').text(earned)} a share"
    return Figure(scope, RATIO.rounded(ratio), RATIO, now.day, statement)
