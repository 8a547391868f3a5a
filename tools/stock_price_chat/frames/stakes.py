"""What a turn says is held: sums, share counts, weights, the price paid, and how often."""

import re

from stock_price_chat.declines import unread
from stock_price_chat.frames.compounds import Row
from stock_price_chat.frames.frame import Size, Stake
from stock_price_chat.frames.hints import step_of
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of
from stock_price_chat.spans.tags import NUMBER_TAGS

ONE_SHARE = re.compile(r"(an?|one|1|single|a single) share")
A_SHARE = re.compile(r"(a|per|each) share|each|apiece|a pop|a piece")
PLACED = re.compile(r"(in|into|of|on|to)\b")
INSTALMENTS = ("each", "rate", "instalment", "stepwise")


def stake_of(row: Row) -> tuple[Stake | None, list[Span]]:
    """The stake, and the row without the spans that only tell of it."""
    sizes, paid, used = [], [], []
    for at, span in enumerate(row):
        if span.tag not in NUMBER_TAGS:
            continue
        if is_price_paid(row, at):
            paid.append(span.value)
            used += [one for one in (span_at(row, at - 1),) if one.sets("series", "cost_basis")]
        elif size := size_at(row, at):
            sizes.append(size)
        else:
            raise unread(span.text)
        used.append(span)
    tags = tags_of(row)
    if not sizes and "invest" in tags and any(ONE_SHARE.fullmatch(span.lower) for span in row):
        sizes.append(Size("shares", 1))
    is_shared = "shared" in tags or (bool(sizes) and any(map(is_a_sharing, row)))
    if not (sizes or paid or is_shared):
        return None, list(row)
    instalments = instalments_of(row) if any(size.kind != "weight" for size in sizes) else []
    steps = {step_of(span) for span in instalments}
    if len(steps) > 1:
        raise unread(" and ".join(span.text for span in instalments))
    has_sum = any(size.kind == "amount" for size in sizes)
    is_bought = bool(tags & {"invest", "sold"} or paid or has_sum)
    stake = Stake(
        tuple(sizes),
        tuple(paid),
        next(iter(steps), None),
        (),
        is_bought,
        is_shared,
        is_joint(row, sizes, is_shared),
    )
    idle = [span for span in row if is_about_the_purchase(span)]
    return stake, [span for span in row if span not in (*used, *instalments, *idle)]


def is_a_sharing(span: Span) -> bool:
    """The verb of "$900 split three ways", not the event of "after the split"."""
    return span.lower == "split" and span.tag == "measure" and not span.lead.endswith(("the", "a"))


def is_about_the_purchase(span: Span) -> bool:
    """A holding is bought at the close, and followed through its splits."""
    return span.slots in ({"series": "close"}, {"series": "split"})


def is_price_paid(row: Row, at: int) -> bool:
    span, before, after = row[at], span_at(row, at - 1), span_at(row, at + 1)
    if span.tag == "percent":
        return False
    is_at = re.search(r"(\bat|@)( about| around| roughly| an?)?$", span.lead) or before.lower == "@"
    is_each = A_SHARE.fullmatch(after.lower) and (
        "share" in after.lower or span.lead.endswith("for") or before.lower.endswith("paid")
    )
    is_cost = before.sets("series", "cost_basis") or (
        tagged(row[max(0, at - 3) : at], "price")
        and re.search("price|cost", before.lower)
        and tagged(row, "invest", "own", "number")
    )
    is_placed = PLACED.match(after.lead) or after.tag in INSTALMENTS or before.tag == "invest"
    is_counted = after.tag in ("company", "share") and not after.before.strip() and not is_each
    if not (is_at or is_each or is_cost or (span.role == "paid" and not is_placed)) or (
        is_counted and not after.lead
    ):
        return False
    if sold := [one for one in tagged(row[:at], "invest", "sold")[-1:] if one.tag == "sold"]:
        raise unread(f"{sold[0].text} at {span.text}")
    return True


def size_at(row: Row, at: int) -> Size | None:
    span, before, after = row[at], span_at(row, at - 1), span_at(row, at + 1)
    if not span.value or (span.before.endswith("-") and before.tag != "company"):
        return None
    is_beside = {before.tag, after.tag} & {"company", "group"}
    if span.tag == "percent":
        return Size("weight", span.value) if is_beside or len(tagged(row, "percent")) > 1 else None
    is_put = before.tag == "invest" or after.tag in ("invest", "shared", "apiece", "own")
    is_placed = PLACED.match(after.lead) or after.lower in ("worth", "split")
    if span.tag == "number":
        is_counted = after.tag in ("share", "company", "share_class") and not after.lead
        if is_counted or (after.tag == "company" and after.lead == "of"):
            return Size("shares", span.value)
        if not (is_placed or after.tag in INSTALMENTS or span.text[-1].isalpha()):
            is_count = before.tag in ("company", "invest", "own", "and", "again")
            return Size("shares", span.value) if is_count else None
    elif re.search(r"\b(to|for)( have| get)?$", span.lead) and tagged(row, "invest", "company"):
        return None  # a goal, or what all of some shares cost
    is_held = is_put or is_placed or is_beside or after.tag in INSTALMENTS or span.role == "sum"
    asks_to_buy = tagged(row, "how_many", "invest") or any(
        s.sets("series", "shares_held") for s in row
    )
    if before.tag == "company" and not (
        is_put
        or asks_to_buy
        or tagged(row, "own")
        or len(tagged(row, "amount")) > 1
        or tagged(row, "date")
    ):
        return None  # "is Tesla $400?"
    if is_held or asks_to_buy or not tagged(row, "company", "group"):
        return Size("amount", span.value, span.code)
    return None


def instalments_of(row: Row) -> list[Span]:
    """The "a month" of "$100 a month", but not the "a year" of "my dividends a year"."""
    found, is_buying = [], False
    for at, span in enumerate(row):
        after = span_at(row, at + 1)
        if span.tag in INSTALMENTS:
            opens = after.tag in ("amount", "invest") or (
                span.tag == "each" and after.tag == "number"
            )
            is_of_a_measure = span.tag == "stepwise" and after.tag in ("measure", "takings")
            if span.tag == "instalment" or ((is_buying or opens) and not is_of_a_measure):
                if "end" in span.lower or "last" in span.lower:
                    raise unread(span.text)
                found.append(span)
        elif (
            span.tag == "amount"
            or (span.tag == "number" and tagged(row, "invest"))
            or span.tag == "invest"
        ) or (span.tag == "number" and after.tag in INSTALMENTS):
            is_buying = True
        elif span.tag in ("measure", "price", "takings") and not is_about_the_purchase(span):
            is_buying = is_buying and span.lower == "worth"
    return found


def is_joint(row: Row, sizes: list[Size], is_shared: bool) -> bool | None:
    """None where one sum could be for each of several companies or for all of them."""
    tags = tags_of(row)
    names = tagged(row, "company", "group")
    between = [span for span in row if names and names[0].start < span.start < names[-1].start]
    are_rivals = tagged(between, "compare") or any(span.lower == "or" for span in between)
    if not is_shared and (are_rivals or tags & {"which", "beat", "better"}):
        return False
    if is_shared or len(sizes) != 1 or "apiece" in tags or "own" in tags:
        return True
    return None
