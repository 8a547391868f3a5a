"""Ask a stock question, and get its reading as one comparable line."""

from mechsight_core.deadline import Deadline
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from stock_price_chat.query import Declined
from stock_price_chat.understand import understand

NOW = "2025-09-17T22:00:00Z"  # a Wednesday


def understood(conversation, *, search=None, now=NOW, model=None, **settings):
    """Turns are parted by " >> "."""
    *earlier, question = conversation.split(" >> ")
    kwargs = {"tool": "stock", "prompt": question, "context_date": now, "model": model}
    chosen = Settings({"stock_planner": "rules", **settings})
    return understand(read_request(kwargs, ["stock"], chosen, Deadline(20)), tuple(earlier), search)


def reading(conversation, **options):
    """Such as "AAPL,KO return 2024-01-01..2024-12-31", or the status of a decline."""
    query = understood(conversation, **options).outcome
    if isinstance(query, Declined):
        return query.status
    symbols = ",".join(listing.symbol for listing in query.listings)
    amount = f"{query.amount:g}" if query.amount else ""
    return " ".join(filter(None, (symbols, query.metric, days(query.period), amount)))


def days(period):
    if period.start == period.end:
        return str(period.start or "")
    return f"{period.start}..{period.end or ''}"


def table(text):
    """Rows of "input => expected", for parametrize."""
    return [tuple(map(str.strip, row.split("=>"))) for row in text.strip().splitlines()]
