"""What a turn says is held: sums, share counts, weights, the price paid, and how often."""

import re
from dataclasses import replace

from stock_price_chat.declines import unread
from stock_price_chat.frames.frame import Size, Stake
from stock_price_chat.frames.row import Row, adjoins, between, measure
from stock_price_chat.spans.clauses import other_days_in
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of
from stock_price_chat.spans.steps import step_of
from stock_price_chat.spans.tags import NUMBER_TAGS, Tag

ONE_SHARE = re.compile(r"(an?|one|1|single|a single) share")
EACH = re.compile(r"(a|per|each) share|each|apiece|a pop|a piece")
AT = re.compile(r"(\bat|@)( about| around| roughly| an?)?$")
PLACED = re.compile(r"(in|into|of|on|to)\b")
GOAL = re.compile(r"\bto( have| get)?$")
BUYS = re.compile(
    r"buy|bought|purchas|invest|g[eo]t|pick|acquir|enter|caught|inherit|grab|h.ng|held|position|stake"
)
LEAST_BARE_SUM = 20
BASKETS = ("basket", "portfolio", "mix")
INSTALMENTS: tuple[Tag, ...] = ("each", "rate", "instalment", "stepwise")
THINGS: tuple[Tag, ...] = ("company", "group")


def stake_of(row: Row) -> tuple[Stake | None, list[Span]]:
    """The stake, and the row without the spans that only tell of it."""
    paid: list[Size] = []
    sold_at: list[Size] = []
    sizes, used = [], tagged(row, *NUMBER_TAGS)
    for at, span in enumerate(row):
        if span.tag not in NUMBER_TAGS:
            continue
        if is_price_paid(row, at):
            is_a_sale = tagged(tagged(row[:at], "invest", "sold")[-1:], "sold")
            (sold_at if is_a_sale else paid).append(Size("amount", span.value, span.code))
            used += [one for one in row[:at] if is_a_cost(one)]
        elif size := size_at(row, at):
            sizes.append(size)
        else:
            raise unread(span.text)
    tags = tags_of(row)
    if not sizes and "invest" in tags and any(ONE_SHARE.fullmatch(span.lower) for span in row):
        sizes.append(Size("shares", 1))
    is_a_basket = (
        not sizes and len(tagged(row, "company")) > 1 and any(span.lower in BASKETS for span in row)
    )
    is_shared = is_a_basket or "shared" in tags or (bool(sizes) and is_split_up(row))
    is_a_price = sizes == [Size("shares", 1)] and not (paid or is_followed(row))
    if is_a_price or not (sizes or paid or sold_at or is_shared):
        # With nothing put in, "put" or "turn" tells of no purchase.
        weak = [span for span in tagged(row, "invest") if not BUYS.search(span.lower)]
        return None, [span for span in row if span not in (*used, *weak)]
    instalments = instalments_of(row) if any(size.kind != "weight" for size in sizes) else []
    steps = {step_of(span) for span in instalments}
    if len(steps) > 1:
        raise unread(" and ".join(span.text for span in instalments))
    is_sold_later = "sold" in tags and len(tagged(row, "date")) > 1
    stake = Stake(
        sizes=tuple(sizes),
        paid=tuple(paid),
        sold_at=tuple(sold_at),
        every=next(iter(steps), None),
        is_bought=bool(
            paid or "invest" in tags or is_sold_later or any(s.kind == "amount" for s in sizes)
        ),
        is_shared=is_shared,
        is_joint=is_shared or is_joint(row, sizes),
    )
    rest = [span for span in row if span not in (*used, *instalments)]
    # The day of "that split last month" is neither a purchase nor a sale.
    rest = [
        s
        for at, s in enumerate(rest)
        if not (s.date and span_at(rest, at - 1).slots == {"series": "split"} and not is_shared)
    ]
    dates = other_days_in(rest)
    rest = [span for span in rest if not is_about_the_purchase(span, dates)]
    return stake, [as_of_a_holding(rest, at) for at in range(len(rest))]


def is_followed(row: Row) -> bool:
    """Whether one share is held for a time. What it cost on a day is only its price."""
    is_valued = any(span.shape == "latest" or span.lower in ("worth", "value") for span in row)
    is_measured = tagged(row, "takings", "sold", *INSTALMENTS) or any(
        span.slots.keys() - {"series"} or span.sets("series", "dividend", "shares_held")
        for span in row
    )
    return bool(
        tagged(row, "invest", "own") and (is_valued or is_measured or tagged(row, "how_many"))
    )


def is_split_up(row: Row) -> bool:
    """The verb of "$900 split three ways", not the event of "after the split"."""
    is_several = len(tagged(row, "company")) > 1 or tagged(row, "group")
    verbs = [span for span in row if span.lower == "split" and not span.lead.endswith(("the", "s"))]
    return bool(is_several and verbs)


def is_about_the_purchase(span: Span, dates: Row) -> bool:
    """A holding is bought at the close, and followed through its splits."""
    is_past_a_split = bool(dates) and span.finds == {"series": "split"}
    if span.lower in ("start", "beginning", "outset") and span.lead.endswith("at the"):
        return any("end" not in date.lower.split() for date in dates)
    return is_past_a_split or span.slots in ({"series": "close"}, {"series": "split"})


def as_of_a_holding(row: Row, at: int) -> Span:
    """Weak words that have a sure sense once something is held."""
    span, after = row[at], span_at(row, at + 1)
    names = {one.slots.get("series") for one in row}
    if span.tag == "how_many" and after.tag not in ("currency", "unit", "step"):
        if "dividend" in names and after.tag in ("share", "company"):
            raise unread("how many shares")  # it would take to earn so much
        return measure(span, series="shares_held") if "dividend" not in names else span
    is_bought = any(one.lower in ("buy", "bought") for one in row[at + 2 :])
    if (
        span.lower == "how much"
        and after.tag == "company"
        and after.start == span.end + 1
        and is_bought
    ):
        return measure(span, series="shares_held")  # "how much bitcoin would $50 buy"
    if span.tag != "takings" or names & {"dividend", "dividend_income", "profit"}:
        return span
    if tagged(row, "sold") and not tagged(row, "invest") and len(tagged(row, "date")) < 2:
        return replace(span, tag="price")  # what a sale brings in
    if is_paid_out(span):
        return measure(span, series="dividend")
    has_measure = any(one.slots.keys() & {"derive", "stat"} or is_paid_out(one) for one in row)
    return span if has_measure else measure(span, series="profit")


def is_a_cost(span: Span) -> bool:
    return span.sets("series", "cost_basis") or span.lower == "avg"


def is_paid_out(span: Span) -> bool:
    return span.tag == "takings" and bool(
        re.match("pa[yi]|income|get paid|collect|receiv", span.lower)
    )


def is_price_paid(row: Row, at: int) -> bool:
    span, before, after = row[at], span_at(row, at - 1), span_at(row, at + 1)
    is_each = EACH.fullmatch(after.lower) and (
        "share" in after.lower or span.lead.endswith("for") or before.lower.endswith("paid")
    )
    if span.tag == "percent" or (
        after.tag in ("company", "share") and adjoins(after) and not is_each
    ):
        return False
    named = tagged(row[:at], "measure", "price", *NUMBER_TAGS)[-1:]
    is_cost = any(map(is_a_cost, named)) or (
        before.tag == "price"
        and re.search("price|cost", before.lower)
        and tagged(row, "invest", "own", "number")
    )
    is_cost = (
        is_cost and not PLACED.match(after.lead.removeprefix("on")) and after.tag not in INSTALMENTS
    )
    is_placed = PLACED.match(after.lead) or after.tag in INSTALMENTS or before.tag == "invest"
    if not (AT.search(span.lead) or is_each or is_cost or (span.role == "paid" and not is_placed)):
        return False
    if (
        not tagged(row, "invest", "sold", "own", "number", "takings")
        and not is_cost
        and "i" not in row[0].lead.split()
    ):
        raise unread(f"at {span.text}")  # "when was it at $100?"
    return True


def size_at(row: Row, at: int) -> Size | None:
    span, before, after = row[at], span_at(row, at - 1), span_at(row, at + 1)
    if not span.value or (span.before.endswith("-") and before.tag != "company"):
        return None
    if span.tag == "percent":
        is_weight = {before.tag, after.tag} & {"apiece", *THINGS} or len(tagged(row, "percent")) > 1
        is_weight = is_weight or not tagged(row, "measure", *THINGS)  # "and 10%?" is for `merge`
        return Size("weight", span.value) if is_weight else None
    is_placed = (
        bool(PLACED.match(after.lead))
        or after.lower in ("worth", "split", "invested")
        or after.tag in INSTALMENTS
    )
    if span.tag == "number":
        is_large = span.lower.endswith("k") or (after.lead == "of" and span.value >= 100)
        is_a_sum = is_large and after.tag == "company"  # "3k Apple", "1000 of Nike"
        if (
            after.tag in ("share", "share_class", "company")
            and after.lead in ("", "of")
            and not is_a_sum
        ):
            return Size("shares", span.value)
        if not (is_placed or span.text[-1].isalpha()):
            is_a_count = before.tag in ("company", "invest", "own") or not tagged(row, *THINGS)
            if span.lead == "the" and after.tag == "measure":
                return None  # "the 2 returns"
            is_a_count = is_a_count or (before.tag == "and" and after.lower == "more")
            return Size("shares", span.value) if is_a_count else None
        if span.value < LEAST_BARE_SUM and not tagged(row, "invest", "own", "currency"):
            return None  # it counts something else: "two views of Nike"
    return (
        Size("amount", span.value, span.code) if is_put_in(row, at, is_placed=is_placed) else None
    )


def is_put_in(row: Row, at: int, *, is_placed: bool) -> bool:
    """Unlike the sums of "is Tesla $400?" and "how long to get to $10,000?"."""
    span, after = row[at], span_at(row, at + 1)
    is_for_shares = span.lead.endswith("for") and len(tagged(row, *NUMBER_TAGS)) > 1
    if (GOAL.search(span.lead) or is_for_shares) and tagged(row, "invest", *THINGS):
        return False
    if (
        is_placed
        or after.tag in ("shared", "apiece", *THINGS)
        or (after.date and "would" in span.lead)
        or not tagged(row, *THINGS)
    ):
        return True
    is_to_buy = any(one.sets("series", "shares_held") for one in row)
    return bool(
        is_to_buy
        or tagged(row, "how_many", "invest", "own", "shared", "percent")
        or len(tagged(row, "amount")) > 1
    )


def instalments_of(row: Row) -> list[Span]:
    """The "a month" of "$100 a month", but not the "a year" of "my dividends a year"."""
    found, is_buying = [], False
    for at, span in enumerate(row):
        after = span_at(row, at + 1)
        if span.tag in INSTALMENTS:
            opens = after.tag in ("amount", "invest")
            is_of_a_measure = span.tag == "stepwise" and after.tag in ("measure", "takings")
            if span.tag == "instalment" or ((is_buying or opens) and not is_of_a_measure):
                found.append(span)
        elif span.tag in ("amount", "invest") or (
            span.tag == "number" and after.tag in INSTALMENTS
        ):
            is_buying = True
        elif span.tag in ("measure", "price", "takings") and not span.sets("series", "close"):
            is_buying = is_buying and span.lower == "worth" and span_at(row, at - 1).tag == "amount"
    for span in found:
        if re.search("end|last", span.lower):  # money goes in at a month's first close
            raise unread(span.text)
    return found


def is_joint(row: Row, sizes: list[Size]) -> bool:
    """One sum for several companies goes into each, to compare them."""
    tags, names = tags_of(row), tagged(row, *THINGS)
    among = between(row, names[0], names[-1]) if names else []
    are_rivals = tagged(among, "compare") or any(span.lower == "or" for span in among)
    if are_rivals or tags & {"which", "beat", "better"}:
        return False
    return len(sizes) != 1 or "own" in tags or ("apiece" in tags and sizes[0].kind != "amount")
