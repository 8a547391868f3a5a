"""A query sent as JSON, by a program that needs no English read."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from functools import cache
from typing import Any

from mechsight_core.errors import BadRequest, quoted
from mechsight_core.markets.directory import look_up
from mechsight_core.markets.exchanges import check_symbol
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.source import PriceSource, holder_on
from stock_price_chat.asks import Query
from stock_price_chat.figures.measure import ROLES
from stock_price_chat.measures import MEASURES
from stock_price_chat.wording import listed

LISTING_FIELDS = ("subject", "listing", "against")
MOST_DEPTH, MOST_ITEMS, MOST_NAME_CHARS = 8, 60, 100
EXAMPLE = '{"asks": [{"subject": "AAPL", "stat": "highest", "when": {"start": "2024-01-01"}}]}'
HINTS = {
    "when": "Inclusive. One day has both ends equal; no end runs to today. A return starts from "
    "the close before `start`, or with from_start_close from its own.",
    "since": "The period starts at the close of the day that this ask finds.",
    "until": "The period ends on the day that this ask finds.",
    "direction": "Of a move: the biggest drop, up days, a losing streak.",
    "step": "What a move is measured over, as in the worst month.",
    "per": "A table, with a row for each.",
    "lengths": "In trading days: [200] for an average, [50, 200] for a crossing.",
    "limit": "How many rows: the 5 best days, the last 4 dividends.",
    "against": "For a beta or a correlation.",
    "rate": "The risk-free rate, in percent a year.",
    "currency": "An ISO code to convert into.",
}


def query_schema() -> dict[str, Any]:
    """The JSON schema of `run`'s `query`."""
    from pydantic import TypeAdapter

    schema = TypeAdapter(Query).json_schema()
    schema["$defs"]["Listing"] = {"type": "string", "description": "A symbol or a name."}
    fields = schema["$defs"]["Ask"]["properties"]
    for role in ROLES:
        measures = [one for one in MEASURES.values() if one.role == role]
        fields[role] = {
            "enum": [*(one.name for one in measures), None],
            "description": "; ".join(f"{one.name}: {one.meaning}" for one in measures),
        }
    for name, hint in HINTS.items():
        fields[name]["description"] = hint
    return schema


def read_query(sent: object, source: PriceSource, today: date) -> Query:
    from pydantic import ValidationError

    if not isinstance(sent, Mapping):
        raise BadRequest(f"The query is {quoted(sent)}. Send an object like {EXAMPLE}.")
    try:
        (query,) = _checker().validate_python([_with_listings(sent, source, today, MOST_DEPTH)])
    except ValidationError as error:
        # Of a union's failures, the deepest is that of the kind that was meant.
        fault = max(error.errors(), key=lambda one: len(one["loc"]))
        path = ".".join(str(part) for part in fault["loc"][1:] if not str(part)[:1].isupper())
        raise BadRequest(f"The query's {quoted(path)} is wrong: {fault['msg']}.") from None
    assert isinstance(query, Query)
    return query


@cache
def _checker() -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # Only inside a container does a plain dataclass take a config.
    return TypeAdapter(list[Query], config=ConfigDict(extra="forbid", allow_inf_nan=False))


def _with_listings(
    value: object, source: PriceSource, day: date, depth: int, key: object = None
) -> object:
    """`day` is the last that is asked about, which tells who had a ticker."""
    if not depth or (isinstance(value, Mapping | list | tuple) and len(value) > MOST_ITEMS):
        raise BadRequest(f"The query is too deep, or has over {MOST_ITEMS} items in a list.")
    if key in LISTING_FIELDS and isinstance(value, str):
        return asdict(_listing(value[:MOST_NAME_CHARS], source, day))
    if key == "currency" and isinstance(value, str):
        if not (len(value) == 3 and value.isascii() and value.isalpha()):
            raise BadRequest(f"The currency is {quoted(value)}. Give an ISO code, such as EUR.")
        return value.upper()
    if isinstance(value, Mapping):
        if key in LISTING_FIELDS and "legs" not in value:
            raise BadRequest(f'Give the query\'s {key} as a symbol or a name, such as "AAPL".')
        with suppress(LookupError, TypeError, ValueError):  # a bad one is reported with the rest
            day = date.fromisoformat(value["when"]["end"])
        return {
            name: _with_listings(one, source, day, depth - 1, name) for name, one in value.items()
        }
    if isinstance(value, list | tuple):
        return [_with_listings(one, source, day, depth - 1) for one in value]
    return value


def _listing(phrase: str, source: PriceSource, day: date) -> Listing:
    match = look_up(phrase, typos=False)
    if match and match.is_sure:
        return holder_on(match.listings[0], day, source, by_ticker=match.how == "ticker")
    if match and match.listings:
        choices = listed([one.symbol for one in match.listings[:5]])
        raise BadRequest(f"{quoted(phrase)} could be {choices}. Give the symbol.")
    symbol = check_symbol(phrase)
    return source.listing(symbol) or Listing(symbol, symbol)
