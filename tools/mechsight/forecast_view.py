"""Forecasts at a terminal: the number, what it rests on, and its sources."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from mechsight.polymarket.event import MOST_OUTCOMES, EventForecast, Outcome
from mechsight.polymarket.market import Event, Market
from mechsight_core.serve import Metadata
from prediction_sentence_embedding.result import Forecast

WIDTH = 88
LABEL_WIDTH, FIGURE = 44, 10
MOST_EVENT_SOURCES = 8
THE_REST = "Any other"


def forecast_lines(
    forecast: Forecast, metadata: Metadata, market: Market | None = None
) -> Iterator[str]:
    yes, price = (forecast.question.outcomes or ["Yes"])[0], forecast.pooled.market_prob
    beside = ""
    if market:
        yield textwrap.fill(market.question, WIDTH) + "\n"
        beside = "no price yet   " if market.price is None else f"price {market.price:.1%}   "
    yield (
        f"{yes} {forecast.p_yes:.1%}   {beside}confidence {forecast.confidence:.2f}   "
        f"info_utility {forecast.info_utility:.2f}\n"
    )
    yield textwrap.fill(forecast.rationale, WIDTH) + "\n"
    if forecast.question.deadline:
        yield f"Deadline  {forecast.question.deadline}"
    if market and market.closes_at:
        yield f"Closes    {market.closes_at:%Y-%m-%d %H:%M %Z}"
    if forecast.findings:
        samples = ", ".join(f"{p:.0%}" for p in forecast.findings.opinion.samples)
        yield f"Model     {samples} ({metadata['model']})"
    if prior := metadata["price_prior"]:
        yield f"Prices    {prior['p_yes']:.1%} that {prior['symbol']} {prior['reading']}"
    elif "no_price_prior" in metadata and forecast.findings:
        yield f"Prices    not used: {metadata['no_price_prior']}"
    if market and market.price is not None and market.ask is not None:
        yield f"Market    bid {market.bid:.1%}, ask {market.ask:.1%}"
    elif price is not None:
        yield f"Market    {price:.1%}"
    if forecast.findings:
        yield from _failed_searches(metadata)
        yield from _sources([source for source in metadata["sources"] if source["quoted"]])


def event_lines(event: Event, forecast: EventForecast) -> Iterator[str]:
    yield textwrap.fill(event.title, WIDTH) + "\n"
    rows = [(_label(each.market), each.p_yes, _figures(each)) for each in forecast.outcomes]
    if forecast.rest:
        rows.append((THE_REST, forecast.rest[0], [forecast.rest[1]]))
    width = max(len(row[0]) for row in rows)
    yield f"{'':<{width}}  Forecast     Price       Bid       Ask  Unpooled"
    for label, p_yes, figures in rows:
        ours = "failed" if p_yes is None else f"{p_yes:.1%}"
        cells = "".join(f"{'' if each is None else f'{each:.1%}':>{FIGURE}}" for each in figures)
        yield f"{label:<{width}}  {ours:>8}{cells}".rstrip()
    if not event.has_one_winner:
        yield "\nMore than one of these may happen, so they need not sum to 100%."
    if forecast.left_out:
        yield f"\nLeft out, past the {MOST_OUTCOMES} of highest price: {forecast.left_out}."
    yield from _failed_searches(forecast.research)
    if forecast.research.get("queries"):
        answers = (each.answer.metadata.get("sources", ()) for each in forecast.outcomes)
        quoted: dict[str, dict[str, Any]] = {}
        for source in (source for sources in answers for source in sources if source["quoted"]):
            quoted.setdefault(source["url"], source)
        yield from _sources(list(quoted.values())[:MOST_EVENT_SOURCES])


def event_json(event: Event, forecast: EventForecast) -> dict[str, Any]:
    outcomes = [
        {
            "outcome": _label(each.market, shorten=False),
            "p_yes": each.p_yes,
            **market_json(each.market),
            **({} if each.answer.forecast else {"error": each.answer.result}),
            "metadata": {**each.answer.metadata, "source_content": None},
        }
        for each in forecast.outcomes
    ]
    if forecast.rest:
        outcomes.append({"outcome": THE_REST, "p_yes": forecast.rest[0], "price": forecast.rest[1]})
    return {
        "event": event.title,
        "has_one_winner": event.has_one_winner,
        "outcomes": outcomes,
        "left_out": forecast.left_out,
        "research": forecast.research,
    }


def market_json(market: Market) -> dict[str, Any]:
    return {"price": market.price, "bid": market.bid, "ask": market.ask, "closes": market.end_date}


def _figures(outcome: Outcome) -> list[float | None]:
    market, forecast = outcome.market, outcome.answer.forecast
    unpriced = forecast.pooled.without_market if forecast else None
    return [market.price, market.bid, market.ask, unpriced]


def _label(market: Market, *, shorten: bool = True) -> str:
    label = " ".join(market.label.split())
    if shorten and len(label) > LABEL_WIDTH:
        label = f"{label[: LABEL_WIDTH - 3]}..."
    return label if market.is_yes_no else f"{label}: {market.outcomes[0]}"


def _failed_searches(metadata: Metadata) -> Iterator[str]:
    if failed := metadata.get("failed_searches"):
        yield f"Searches  {len(failed)} failed. {failed[0]['error']}"


def _sources(quoted: Sequence[dict[str, Any]]) -> Iterator[str]:
    yield "\nSources" if quoted else "\nNo evidence was found."
    for source in quoted:
        day = source["published"] or source["modified"] or "undated"
        for lead, text in ((day, source["title"]), ("", source["url"])):
            yield f"  {lead:<10}  {text or source['site']}"
        passages = (text for text in source["quoted"] if text != source["title"])
        if passage := next(passages, None):
            yield f'  {"":<10}  "{textwrap.shorten(passage, WIDTH - 16, placeholder="...")}"'
