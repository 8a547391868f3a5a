"""Ask a stock question, and get its reading as one comparable line."""

from mechsight_core.deadline import Deadline
from mechsight_core.period import ALL_TIME
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from stock_price_chat.asks import Holding
from stock_price_chat.declines import Declined
from stock_price_chat.understand import understand

NOW = "2025-09-17T22:00:00Z"  # a Wednesday


def understood(conversation, *, source=None, now=NOW, model=None, **settings):
    """Turns are parted by " >> "."""
    *earlier, question = conversation.split(" >> ")
    kwargs = {"tool": "stock", "prompt": question, "context_date": now, "model": model}
    chosen = Settings({"stock_planner": "rules", **settings})
    return understand(read_request(kwargs, ["stock"], chosen, Deadline(20)), tuple(earlier), source)


def reading(conversation, **options):
    """Such as "AAPL,KO return 2024-01-01..2024-12-31", or the status of a decline."""
    query = understood(conversation, **options).outcome
    if isinstance(query, Declined):
        return query.status
    subjects = {}
    for ask in query.asks:
        subjects.setdefault(described(ask), []).append(named(ask.subject))
    line = "; ".join(f"{','.join(names)} {rest}" for rest, names in subjects.items())
    return f"{line} {query.rank} first" if query.rank else line


def described(ask):
    pipe = [ask.series, ask.derive, ask.stat]
    is_implied = ask.derive or ask.stat not in (None, "highest", "lowest", "first", "last")
    if ask.series == "close" and is_implied:
        pipe[0] = None
    where = ask.where and f"{ask.where.side} {ask.where.level or 'it'}".removesuffix(".0")
    parts = [
        *pipe,
        "/".join(map(str, ask.lengths)),
        ask.direction,
        where,
        ask.step and f"of {ask.step}s",
        ask.per and f"per {ask.per}",
        ask.limit and f"limit {ask.limit}",
        ask.dividends,
        ask.against and f"against {ask.against.symbol}",
        ask.rate and f"rate {ask.rate:g}",
        ask.currency,
        days(ask.when),
        ask.offset and f"{ask.offset.count:+} {ask.offset.unit}",
        ask.since and f"{'on' if ask.since == ask.until else 'since'} ({described(ask.since)})",
        ask.until != ask.since and ask.until and f"until ({described(ask.until)})",
    ]
    return " ".join(filter(None, parts))


def named(subject):
    """A holding is written as "[$500 NKE + 10 INTC@20 every month]"."""
    if not isinstance(subject, Holding):
        return subject.symbol
    sign = {None: "", "USD": "$"}.get(subject.currency, subject.currency)

    def leg(one):
        size = [f"{sign}{one.amount:g} "] if one.amount else []
        size += [f"{one.shares:g}x "] if one.shares else []
        size += [f"{one.weight:g}% "] if one.weight else []
        bought = (f"@{one.price:g}" if one.price else "") + (f" {one.bought}" if one.bought else "")
        bought += f" sold@{one.sold_at:g}" if one.sold_at else ""
        return "".join(size) + one.listing.symbol + bought

    total = f"{sign}{subject.amount:g}: " if subject.amount else ""
    every = f" every {subject.every}" if subject.every != "once" else ""
    return f"[{total}{' + '.join(map(leg, subject.legs))}{every}]"


def days(period):
    if period.start == ALL_TIME and period.end is None:
        return "ever"
    if period.start == period.end:
        return str(period.start or "")
    return f"{period.start or ''}..{period.end or ''}"


def table(text):
    """Rows of "input => expected", for parametrize."""
    return [tuple(map(str.strip, row.split("=>"))) for row in text.strip().splitlines()]
