"""A measure for each week, month, quarter or year of a period, and lists of a line's points."""

from dataclasses import replace

import numpy as np

from mechsight_core.errors import BadRequest
from mechsight_core.markets.history import NoData
from mechsight_core.period import Period
from stock_price_chat.asks import Step
from stock_price_chat.figures.figure import Figure, Row
from stock_price_chat.figures.line import LONGEST_BREAK, Line, calendar_span, first_of_each
from stock_price_chat.figures.measure import GROWING, main_measure, measures_of
from stock_price_chat.figures.scope import Scope
from stock_price_chat.wording import day_text, listed, span_text, step_text

MOST_ROWS = 1300  # in one answer: five years of days, and under a Mech's 262 kB as JSON
OF_ANYTHING = ("highest", "lowest", "average", "median")


def table(scope: Scope, per: Step) -> Figure:
    """Rows are whole calendar periods, but the last stops where the period does."""
    window = scope.window
    bars = window.bars()
    days = scope.arrays.days
    days = days[(days >= np.datetime64(bars[0].day)) & (days <= np.datetime64(bars[-1].day))]
    starts = days[first_of_each(days, per)].tolist()[-(scope.ask.limit or 0) :]
    if len(starts) > MOST_ROWS:
        raise BadRequest(f"That is over {MOST_ROWS:,} rows. Ask by a longer step or fewer years.")
    if len(starts) == 1:
        first, last = calendar_span(per, starts[0])
        alone = replace(window, period=Period(first, min(last, window.end)))
        return Scope(replace(scope.ask, per=None), alone, scope.market, scope.positions).figure()
    found, missed, begins = [], [], window.history.bars[0].day
    for first, last in (calendar_span(per, day) for day in starts):
        try:
            figure = scope.row(Period(first, min(last, window.end))).figure()
        except NoData as lack:
            missed.append((step_text(per, min(last, bars[-1].day)), lack))
            continue
        is_cut = last > window.end and scope.is_unfinished(per, bars[-1].day)
        part = " so far" * is_cut
        if begins - first > LONGEST_BREAK:
            part = f" from {day_text(begins)}{part}"
        found.append((figure, _row(figure, per, part)))
    if not found:
        raise missed[-1][1]
    if missed:
        labels = listed([label for label, _ in missed[:3]] + ["others"] * (len(missed) > 3))
        cause = str(missed[0][1]).partition(". ")[0].rstrip(".")  # without its remedy
        window.notes.append(f"{window.listing.symbol} has no row for {labels}. {cause}.")
    figure = found[-1][0]
    window.notes.extend(figure.window.notes)
    span = span_text(found[0][0].window.period.start or bars[0].day, bars[-1].day)
    statement = f": {noun_of(scope)} for each {per} {span}"
    rows = tuple(row for _, row in found)
    return Figure(scope, figure.value, figure.form, figure.trading_day, statement, rows=rows)


def noun_of(scope: Scope) -> str:
    """What is asked, in a few words: "highest close", "average volume"."""
    ask = scope.ask
    series, *others = (one for one in measures_of(ask) if one.name != "history")
    nouns = [one.noun for one in others if one.role == "stat"]
    if series.name != "close" or not (ask.derive or (nouns and ask.stat not in OF_ANYTHING)):
        nouns.append(series.noun)
    if ask.derive:
        is_growth = ask.derive == "return" and series.name not in GROWING
        nouns.append("growth" if is_growth else others[0].noun)
    return " ".join(nouns) + " with dividends" * (ask.dividends in ("reinvested", "cash"))


def point_rows(scope: Scope, line: Line) -> tuple[Row, ...]:
    """Each value as it was on its day."""
    form, rows = line.form, []
    for day, value in zip(line.days.tolist(), line.values.tolist(), strict=True):
        traded = line.as_traded(value, day)
        text = form.text(traded) + " so far" * scope.is_unfinished(line.step, day)
        rows.append(Row(step_text(line.step, day), day, form.rounded(traded), text))
    return tuple(rows)


def _row(figure: Figure, per: Step, part: str) -> Row:
    """`part` says how much of the period it covers, if not all."""
    form, day = figure.form, figure.trading_day
    text = "none" if figure.value is None else form.text(figure.value)
    if figure.split_adjusted is not None:
        text += f" ({form.text(figure.split_adjusted)} split-adjusted)"
    if figure.with_dividends is not None and figure.with_dividends != figure.value:
        text += f" ({form.text(figure.with_dividends)} with dividends)"
    if main_measure(figure.scope.ask).picks_day and figure.value is not None:
        text += f" on {day_text(day)}"
    return Row(step_text(per, day), day, figure.value, text + part, figure.split_adjusted)
