"""Stock splits, apart from the spin-offs that are booked like them."""

from dataclasses import replace

from mechsight_core.markets.history import DAY
from stock_price_chat.asks import Ask
from stock_price_chat.figures.figure import Fact, Figure
from stock_price_chat.figures.measure import measure
from stock_price_chat.figures.payouts import not_recorded
from stock_price_chat.figures.scope import Scope
from stock_price_chat.measures.dividends import days_covered
from stock_price_chat.wording import RATIO, counted, day_text, listed, span_text, split_text


def _always_listed(ask: Ask) -> Ask:
    return replace(ask, stat=None, limit=None) if ask.stat in ("history", "count", None) else ask


@measure(
    "split",
    "series",
    "ratios and days",
    phrases="""split, splits, splitting, reverse|stock|share split|splits, split ratio, splits
        history, how many for one|1""",
    examples=("When did IBM split?",),
    looks_back=True,
    noun="stock split",
    implies=_always_listed,
    is_ranked=False,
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
