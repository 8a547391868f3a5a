"""Read a price market from a question.

A misread market is much worse than none, so every word must be accounted for: a listing, a claim
about its price, a time, a source, and nothing else. Revenue, a product's price or a second
condition all leave words over.
"""

import re
from dataclasses import replace
from datetime import date, datetime, time, tzinfo
from zoneinfo import ZoneInfo

from mechsight_core.errors import quoted
from mechsight_core.markets.exchanges import exchange_of
from mechsight_core.markets.listing import Listing
from mechsight_core.markets.symbols import YIELDS
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.clock import CLOCK, END_OF_DAY
from prediction_sentence_embedding.question.timeframe import (
    DAY,
    Timeframe,
    is_only_time,
    latest_by,
    read_timeframe,
)
from prediction_sentence_embedding.specialists.prices.claim import Claim
from prediction_sentence_embedding.specialists.prices.events import level_event, move_event
from prediction_sentence_embedding.specialists.prices.market import (
    Change,
    Close,
    Event,
    PriceMarket,
    Unread,
)
from prediction_sentence_embedding.specialists.prices.move import Move
from prediction_sentence_embedding.specialists.prices.rules import (
    NOT_A_PRICE,
    PriceRules,
    read_rules,
    terms_of,
)
from prediction_sentence_embedding.specialists.prices.sentence import Sentence, take_apart
from prediction_sentence_embedding.specialists.prices.subject import (
    METALS,
    find_subject,
    is_about_another,
    is_inverted,
    is_own_name,
    is_spot,
    quote_currency,
    says_share,
)

MOST_CHARS = 400
MOST_SUBJECT_WORDS = 14
NEW_YORK, NOON, EARLIEST_TRADING = ZoneInfo("America/New_York"), time(12), time(9, 30)
SPEAKS_OF_A_PRICE = re.compile(
    r"(?i)\b(?:stock|share|closing|settlement|spot) price|\bup or down\b"
)
SAYS_PRICE = re.compile(r"(?i)\bprice\b")
ONCE_MORE = re.compile(r"(?i)\b(?:again|another|back)\b")
SECOND_CONDITION = re.compile(
    r"(?i)\b(?:and|or|but|without|while) (?:then |also |not |will |it )"
    r"|\b(?:if|unless|average|above|below)\b"
)


def read_market(question: Question, now: datetime) -> PriceMarket | None:
    """None for a question that is not about a price. Raises Unread for one that cannot be read."""
    home = NEW_YORK if question.platform == "polymarket" else None
    today = (now.astimezone(home) if home else now).date()
    said = take_apart(question.text, today) if len(question.text) <= MOST_CHARS else None
    currency = said.claim.currency if said and isinstance(said.claim, Claim) else None
    is_short = said and len(said.subject.split()) <= MOST_SUBJECT_WORDS
    listing = find_subject(said.subject, currency) if said and is_short else None
    looks_like_one = question.kind == "price" or SPEAKS_OF_A_PRICE.search(question.text)
    if not said or not listing or not (looks_like_one or _is_surely_a_price(said, today)):
        if not looks_like_one:
            return None
        if said:
            raise Unread(f"{quoted(said.subject)} is not one listing whose prices are known.")
        raise Unread("The wording is not that of a price level, a range, a record or a direction.")

    terms = terms_of(question.rules)
    wording = f"{question.text} {terms}"
    _check_subject(said, listing, terms, wording)
    may_be_product = _may_be_product(said, listing, question.rules)
    when = _timeframe(said, question, today)
    rules = read_rules(terms, when, today, once_more=bool(ONCE_MORE.search(question.text)))
    event: Event
    if isinstance(said.claim, Claim):
        _check_level(said.claim, listing, question)
        event = level_event(said, said.claim, when, rules)
    else:
        event = move_event(
            said.claim, when, rules, question.outcomes, _day_compared(said, when, today)
        )
    market = PriceMarket(
        listing,
        event,
        when.deadline,
        currency,
        may_be_product=may_be_product,
        is_spot=is_spot(listing, wording),
    )
    if listing.kind == "crypto":
        hour, zone = _coin_clock(event, when, rules, question, home)
        return replace(market, hour=hour, zone=zone)
    return _with_stated_hour(market, when) if CLOCK.search(said.time) else market


def _is_surely_a_price(said: Sentence, today: date) -> bool:
    """Firms also "drop" lawsuits and "gain" approvals."""
    has_unit = said.claim.currency if isinstance(said.claim, Claim) else said.claim.share
    return bool(has_unit) or is_only_time(said.time, today)


def _check_subject(said: Sentence, listing: Listing, terms: str, wording: str) -> None:
    if other := NOT_A_PRICE.search(f"{said.source} {terms}"):
        raise Unread(f"It resolves on {quoted(other[0])}, and not on one plain price.")
    if is_about_another(listing, wording):
        raise Unread(f"It resolves on the price of something other than {listing.symbol}.")
    if is_spot(listing, wording) and listing.symbol not in METALS:
        raise Unread(f"It resolves on a spot price, which can be far from {listing.symbol}.")
    if SECOND_CONDITION.search(said.source):
        raise Unread(f"The words {quoted(said.source)} may add a condition to the price.")
    if listing.kind == "currency" and is_inverted(said.subject, listing):
        claim = said.claim
        if not isinstance(claim, Claim) or claim.side is not None or claim.leans_up:
            raise Unread(f"That currency falls when {listing.name} rises. Ask about the pair.")


def _may_be_product(said: Sentence, listing: Listing, rules: str) -> bool:
    claim = said.claim
    closes = isinstance(claim, Claim) and claim.verb == "close"
    is_bare = not (SAYS_PRICE.search(said.subject) or says_share(said.subject, rules, listing))
    may_be_outage = isinstance(claim, Move) and claim.may_be_outage
    if may_be_outage and is_bare and listing.kind in ("stock", "crypto"):
        raise Unread(f"It may be about an outage of {quoted(said.subject)}, and not its price.")
    if (
        listing.kind != "stock"
        or closes
        or said.names_close
        or says_share(said.subject, rules, listing)
    ):
        return False
    if not is_own_name(said.subject, listing):
        raise Unread(
            f"{quoted(said.subject)} may not mean the shares of {listing.symbol}. Add the ticker."
        )
    return True


def _check_level(claim: Claim, listing: Listing, question: Question) -> None:
    if question.outcomes:
        raise Unread("The market's outcomes are not Yes and No.")
    if claim.unit == "percent":
        fits = listing.symbol in YIELDS
    elif listing.kind == "currency" and claim.currency not in (None, quote_currency(listing)):
        fits = False
    else:
        fits = listing.kind == "index" or claim.unit is None
    if not fits or not claim.is_level:
        raise Unread(
            f"The figure is a move or another quantity, and not a price of {listing.symbol}."
        )


def _timeframe(said: Sentence, question: Question, today: date) -> Timeframe:
    if not (words := said.time.strip(" ,")):
        raise Unread("It names no deadline.")
    when = read_timeframe(words, today, question.closes_on, question.rules)
    if not when or not is_only_time(words, today):
        raise Unread(f"The words {quoted(words)} are not just a day or a period.")
    return when


def _day_compared(said: Sentence, when: Timeframe, today: date) -> date | None:
    if not said.than:
        return None
    then = read_timeframe(said.than, today) if is_only_time(said.than, today) else None
    if not then or then.kind != "at":
        raise Unread(f"The words {quoted(said.than.strip())} are not a day to compare with.")
    return (
        then.deadline
        if then.deadline < when.deadline
        else latest_by(then.deadline, when.deadline - DAY)
    )


def _coin_clock(
    event: Event, when: Timeframe, rules: PriceRules, question: Question, home: tzinfo | None
) -> tuple[time | None, tzinfo | None]:
    """A coin has no close, so each market sets an hour. Polymarket's is noon in New York."""
    zone = when.zone or home
    if when.hour is not None:
        return when.hour, zone
    if isinstance(event, Close | Change):
        is_one_day = when.opens == when.deadline
        if rules.at_noon or (home and is_one_day and not question.rules):
            return NOON, zone or NEW_YORK
        closes_at = question.closes_at and question.closes_at.astimezone(zone or ZoneInfo("UTC"))
        if closes_at and closes_at.date() == when.deadline and closes_at.time() > NOON and not home:
            return closes_at.time(), closes_at.tzinfo
    return END_OF_DAY if zone else None, zone


def _with_stated_hour(market: PriceMarket, when: Timeframe) -> PriceMarket:
    exchange = exchange_of(market.listing.symbol)
    if when.hour is None or when.hour == END_OF_DAY:
        return market
    there = datetime.combine(when.deadline, when.hour, when.zone or ZoneInfo(exchange.zone))
    there = there.astimezone(ZoneInfo(exchange.zone))
    if exchange.has_closed(when.deadline, there):
        return market
    if there.date() != when.deadline or there.time() <= EARLIEST_TRADING:
        raise Unread("That hour is before the day's trading.")
    return replace(market, hour=there.time(), zone=there.tzinfo)
