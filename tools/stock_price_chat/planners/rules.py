"""The planner that needs no model. It answers only when it can account for every word.

It reads each turn (`turn`), oldest first, and folds it into a Thread: `measure` gives the metric,
and `follow_up` what is kept from before. The last thread's action is the plan.
"""

from dataclasses import replace
from itertools import pairwise

from mechsight_core.dates.words import MONTHS
from stock_price_chat.action import Action, Decline
from stock_price_chat.planners.declining import missing_date
from stock_price_chat.planners.follow_up import (
    BARE_YEAR,
    Thread,
    companies_of,
    leans_back,
    with_earlier_dates,
)
from stock_price_chat.planners.measure import (
    Asked,
    default_metric,
    is_one_purchase,
    may_be_no_price,
    metric_of,
    named_metrics,
    shape_of,
)
from stock_price_chat.planners.turn import Turn, read_turn
from stock_price_chat.reading.clauses import leans_on_date
from stock_price_chat.reading.mentions import is_plain
from stock_price_chat.reading.pieces import tagged
from stock_price_chat.reading.scan import scan
from stock_price_chat.reading.tags import FIGURE_TAGS, MARKET_TAGS, Tag

HINTS: frozenset[Tag] = frozenset({"size", "higher", "better", "do", "how_many"})
SUBSTANCE = MARKET_TAGS | HINTS | {"company", "date", "venue", "currency", "share_class"}


def plan_by_rules(question: str, earlier: tuple[str, ...]) -> Action | Decline | None:
    turn = read_turn(question)
    if not isinstance(turn, Turn):
        return turn
    if not says_something(turn):
        return Decline("no_company" if turn.tags & {"latest", "doing"} else "off_topic")
    before, is_lost = thread_before(turn, earlier)
    if (is_lost and leans_back(turn)) or (thread := follow(before, turn)) is None:
        return None
    if not thread.companies:
        return Decline("no_company")
    if not before and not thread.action.when and turn.pieces[-1].lower == "then":
        return Decline("no_date")
    return missing_date(thread.action, turn.pieces, has_aside=turn.has_aside) or thread.action


def thread_before(question: Turn, earlier: tuple[str, ...]) -> tuple[Thread | None, bool]:
    """Also whether we have lost it: after a turn that we cannot read, "and Intel?" is anything."""
    thread, is_lost = None, False
    for text in earlier:
        turn = read_turn(text)
        if isinstance(turn, Decline):
            turn = what_is_left(text) if question.tags & FIGURE_TAGS else None
        if turn and not says_something(turn):
            continue
        thread = follow(thread, turn) if turn else None
        is_lost = thread is None or (is_lost and leans_back(turn))
    return thread, is_lost


def what_is_left(declined: str) -> Turn | None:
    """After "should I buy Tesla?", "just the price then" is still about Tesla."""
    companies = tuple(piece for piece in scan(declined) if is_plain(piece))
    if len(companies) > 1 or tagged(scan(declined), "date"):
        return None
    return Turn(companies, companies)


def says_something(turn: Turn) -> bool:
    """Unlike "thanks!", which leaves the thread as it was."""
    return not turn.tags.isdisjoint(SUBSTANCE)


def follow(thread: Thread | None, turn: Turn) -> Thread | None:
    """The thread after `turn`, which keeps what the turn does not replace."""
    if turn.tags & SUBSTANCE == {"share"}:
        return None  # "and the ETF?"
    same_day = any("same" in piece.lower for piece in tagged(turn.pieces, "date"))
    is_reply = (
        thread and not thread.companies and not turn.tags & FIGURE_TAGS
    )  # to "which company?"
    before = thread if leans_back(turn) or same_day or is_reply else None
    last = before.action if before else None
    companies = companies_of(turn, before)
    if (dates := dates_of(turn, last)) is None:
        return None
    shape = shape_of(dates[0] or (last.when if last else ""))
    metric = measure_of(turn, last, metric_of(turn.pieces, shape, len(companies)))
    if metric == "?" or (metric := metric or default_metric(turn.pieces, shape)) is None:
        return None
    if metric == "history" and shape == "day" and not leans_on_date(dates[0]):
        metric = "close"
    if metric in ("close", "history") and may_be_no_price(turn.pieces):
        return None
    amounts = tagged(turn.pieces, "amount")
    action = Action(
        tuple(piece.text for piece in companies),
        metric,
        *dates,
        anchor=turn.anchor,
        amount=amounts[0].text if amounts else last.amount if last else "",
    )
    if last:
        action = with_earlier_dates(action, turn, last)
    elif len(companies) == 1 and ("beat" in turn.tags or {"all_of_them", "and"} <= turn.tags):
        return None  # the other company has passed for an ordinary word
    elif "compare" in turn.tags and len(companies) == 1:
        has_two_sides = len(tagged(turn.pieces, "date")) > 1 or compares_with_a_date(turn)
        if not has_two_sides or named_metrics(turn.pieces) - {"return"}:
            return None
        action = replace(action, metric="return", until=action.until or "now")
    mentioned = (*(before.mentioned if before and not turn.ruled_out else ()), *companies)
    return Thread(action, companies, tuple({p.symbols: p for p in mentioned}.values()))


def compares_with_a_date(turn: Turn) -> bool:
    said = [piece.tag for piece in turn.pieces if piece.tag not in ("filler", "price")]
    return ("compare", "date") in pairwise(said)


def dates_of(turn: Turn, last: Action | None) -> tuple[str, str] | None:
    """The turn's `when` and `until`. None if it has more dates than its question has room for."""
    phrases = list(dict.fromkeys(piece.text for piece in tagged(turn.pieces, "date")))
    past = [phrase for phrase in phrases if shape_of(phrase) != "latest"]
    if is_half_a_range(turn, past) or corrects_the_month(turn, past, last):
        return None
    is_holding = bool(turn.tags & {"invest", "amount", "sold"})
    if not is_holding and (joined := with_its_year(past)):
        return joined, ""
    if len(past) == 2 and is_holding:
        return past[0], past[1]
    if len(past) == 1 and "sold" in turn.tags and "invest" not in turn.tags and last:
        return last.when, past[0]
    if len(past) == 1 and len(phrases) > 1 and not is_holding:
        # "Now" beside another date is idle in "its 52-week high now", but not in "now and in 2020".
        is_idle = shape_of(past[0]) != "day" and not turn.tags & {"and", "compare"}
        if "compare" in turn.tags and len(turn.companies) == 1:
            return past[0], "now"
        return (past[0], "") if is_idle or past[0].lower().startswith("from") else None
    return None if len(past) > 1 else (next(iter(past or phrases), ""), "")


def is_half_a_range(turn: Turn, phrases: list[str]) -> bool:
    """As in "and to 20 March?"."""
    said = [piece for piece in turn.pieces if piece.lower == "to" or piece.tag != "filler"]
    ends_somewhere = any(
        one.lower == "to" and next_.text in phrases for one, next_ in pairwise(said)
    )
    return ends_somewhere and "compare" not in turn.tags


def corrects_the_month(turn: Turn, phrases: list[str], last: Action | None) -> bool:
    """After "3 March", "I meant May" could be 3 May or the whole month."""
    is_a_month = any(phrase.lower() in MONTHS for phrase in phrases)
    return is_a_month and "correction" in turn.tags and bool(last and shape_of(last.when) == "day")


def with_its_year(phrases: list[str]) -> str | None:
    """One date written in two places: "In 2022, what was it on 3 March?"."""
    if len(phrases) != 2 or not BARE_YEAR.fullmatch(phrases[0]):
        return None
    joined = f"{phrases[1]} {phrases[0][-4:]}"
    return joined if shape_of(joined) != "latest" else None


def measure_of(turn: Turn, last: Action | None, named: Asked) -> Asked:
    was_investment = last is not None and last.metric == "investment"
    if amounts := tagged(turn.pieces, "amount"):
        # A sum after the company is more likely its price: "did Tesla hit $400 in 2024".
        leads = (
            turn.companies and amounts[0].start < turn.companies[0].start and "date" in turn.tags
        )
        is_placed = "invest" in turn.tags or leads or was_investment
        fits = named_metrics(turn.pieces) <= {"return"} and "how_many" not in turn.tags
        is_single = len(amounts) == 1 and is_one_purchase(turn.pieces, amounts[0])
        return "investment" if is_single and fits and is_placed else "?"
    if turn.tags & {"invest", "sold"}:
        if was_investment:
            return "investment"
        # With no sum, "what would it be worth" has no figure, but "what did I gain" has.
        if "takings" in turn.tags and named in (None, "close"):
            return "return"
        is_purchase_price = named == "close" and not any(p.lower == "if" for p in turn.pieces)
        has_one_date = len(tagged(turn.pieces, "date")) < 2 and "present" not in turn.tags
        return named if named == "return" or (is_purchase_price and has_one_date) else "?"
    runs_to_now = {shape_of(p.text) for p in tagged(turn.pieces, "date")} & {"to_date", "since"}
    if last is None or (last.metric == "close" and runs_to_now):
        return named  # after a price, "and year to date?" asks for a return
    return named or last.metric
