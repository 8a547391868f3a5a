"""What a Turn takes over from the Thread of turns before it: companies, measure and dates."""

import re
from dataclasses import dataclass, replace

from stock_price_chat.action import Action
from stock_price_chat.planners.measure import shape_of
from stock_price_chat.planners.turn import Turn
from stock_price_chat.reading.clauses import leans_on_date
from stock_price_chat.reading.pieces import Piece, is_past, tagged, words_in
from stock_price_chat.reading.tags import FIGURE_TAGS

ANCHOR_JOINER = "; "  # between the dates of a chain such as "9 April; the day before"
BARE_YEAR = re.compile(r"(?i:(?:in|for|during|of|on) )?(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Thread:
    """What the turns so far have asked."""

    action: Action
    companies: tuple[Piece, ...] = ()  # the action's
    mentioned: tuple[Piece, ...] = ()  # in any turn, for "which did better?"


def leans_back(turn: Turn | None) -> bool:
    """Whether the turn needs the ones before it, or is a whole question by itself."""
    if turn is None or not turn.companies or turn.ruled_out:
        return True
    if turn.anchor:
        return False
    first = next(piece for piece in turn.pieces if piece.tag != "filler")
    dates = [piece.text for piece in tagged(turn.pieces, "date")]
    if first.tag == "and" or turn.tags & {"again", "correction"} or any(map(leans_on_date, dates)):
        return True
    if "compare" in turn.tags and len(turn.companies) == 1:
        return True
    is_undated = is_past(turn.pieces) and "when" not in words_in(turn.pieces) and not dates
    if is_undated and turn.tags & {"close", "price", "open", "high", "low", "volume"}:
        return True  # "what was Tesla's close?" just after a question about one day
    if any(shape_of(phrase) in ("to_date", "since") for phrase in dates):
        return False  # "TSLA ytd" is a question of its own
    if "how" in words_in(turn.pieces) and not dates:  # "how does Nike look?" names nothing new
        return not turn.tags & (FIGURE_TAGS | {"latest", "doing"})
    return not turn.tags & (FIGURE_TAGS | {"present", "do", "doing"})


def companies_of(turn: Turn, before: Thread | None) -> tuple[Piece, ...]:
    if before is None:
        return turn.companies
    if not turn.companies:
        wants_all = turn.tags & {"all_of_them", "compare"} and len(before.companies) < 2
        return before.mentioned if wants_all and "date" not in turn.tags else before.companies
    gone = [piece.symbols for piece in tagged(turn.ruled_out, "company")]
    if any(piece.symbols in gone for piece in before.companies):
        swapped = (turn.companies if p.symbols in gone else (p,) for p in before.companies)
        return tuple(piece for pieces in swapped for piece in pieces)
    if turn.tags & {"compare", "beat"} and len(turn.companies) == 1:
        return (*before.companies, *turn.companies)
    return turn.companies


def with_earlier_dates(action: Action, turn: Turn, last: Action) -> Action:
    chain = ANCHOR_JOINER.join(filter(None, (last.anchor, last.when, turn.anchor))) or "now"
    if action.when == last.when and action.until:
        return replace(action, anchor=last.anchor)
    if action.when:
        # After "5 May 2020", "and 2021?" means that day in 2021; after "yesterday" it does not.
        keeps_day = "correction" in turn.tags or (re.search(r"\d{4}", chain) and not last.amount)
        if BARE_YEAR.fullmatch(action.when) and not (keeps_day and action.metric == last.metric):
            return action
        return replace(action, anchor=chain)
    if wants_the_latest(action, turn, last):
        return action
    return replace(action, when=last.when, until=last.until, anchor=last.anchor)


def wants_the_latest(action: Action, turn: Turn, last: Action) -> bool:
    """Whether a follow-up with no date has left the earlier one behind."""
    if not last.companies or words_in(turn.pieces[-1:]) == {"then"}:
        return False
    if "latest" in turn.tags or any(p.lower in ("ath", "atl") for p in turn.pieces):
        return True
    is_new_measure = action.metric != last.metric
    if is_new_measure and last.when.lower() == "ever" and last.metric in ("dividend", "split"):
        return True
    if turn.tags & {"highest", "lowest"} and shape_of(last.when) == "day":
        return "present" in turn.tags
    if action.metric in ("dividend", "split"):
        return is_new_measure and (shape_of(last.when) == "day" or "present" in turn.tags)
    is_snapshot = action.metric == "market_cap" or (
        action.metric == "close" and not turn.tags & {"close", "compare", "all_of_them"}
    )
    return is_snapshot and "present" in turn.tags
