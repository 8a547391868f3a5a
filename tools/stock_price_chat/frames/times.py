"""How a turn's dates go together: as a list, as the two ends of a range, or as a day and its year."""

import re
from dataclasses import replace

from mechsight_core.dates import read_phrase
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.compounds import Rewrite, Row, is_adjective, rewritten
from stock_price_chat.frames.frame import Moment, Want, When
from stock_price_chat.spans.span import Span, span_at, tagged, tags_of

NOW = When(Moment(read_phrase("now")))
RUNNING = ("trailing", "to_date", "all_time", "since")
ENDS = re.compile(r"\b(to|through|thru)( the)?$")


def with_whole_dates(row: Row) -> list[Span]:
    return rewritten(row, shortened)


def shortened(row: Row, at: int) -> Rewrite:
    """The first two of "1, 3 and 5 year returns"."""
    end = at
    while span_at(row, end).tag == "number" or (end > at and span_at(row, end).tag == "and"):
        end += 1
    last = span_at(row, end)
    if end == at or not (last.date and last.date.length and last.shape == "trailing"):
        return None
    unit = last.date.length[1]
    if unit == "day" or not last.text[0].isdigit():
        return None
    dated = (
        replace(span, tag="date", date=read_phrase(f"{span.text} {unit}"))
        if span.tag == "number"
        else span
        for span in row[at:end]
    )
    spans = list(dated)
    return (end - at, spans) if all(span.date for span in tagged(spans, "date")) else None


def is_a_year(moment: Moment) -> bool:
    phrase = moment.phrase
    return bool(
        phrase
        and phrase.shape == "calendar"
        and phrase.length == (1, "year")
        and re.search(r"\d{4}$", phrase.text)
    )


def moments_of(dates: Row, anchor: Moment | None) -> list[Moment]:
    """A date leans on the one before it, or takes its year from the next that has one."""
    plain = [Moment(s.date, found=Want(s.finds) if s.tag == "found" else None) for s in dates]
    moments: list[Moment] = []
    for at, moment in enumerate(plain):
        earlier = moments[-1] if moments else anchor
        if moment.phrase and moment.phrase.leans:
            moment = replace(moment, anchor=earlier)
        elif moment.phrase and not moment.phrase.has_year:
            later = (m for m in plain[at + 1 :] if m.phrase and re.search(r"\d{4}", m.phrase.text))
            is_dated = earlier and earlier.phrase and earlier.shape != "latest"
            lender = earlier if is_dated else next(later, None)
            moment = replace(moment, anchor=lender and replace(lender, found=None))
        moments.append(moment)
    return moments


def whens_of(
    row: Row, *, is_held: bool, is_a_change: bool, anchor: Moment | None
) -> tuple[When, ...]:
    dates = list({(span.text, span.date): span for span in tagged(row, "date", "found")}.values())
    dated = list(zip(dates, moments_of(dates, anchor), strict=True))
    nows = [span for span, moment in dated if moment.shape == "latest"]
    dated = [(span, moment) for span, moment in dated if moment.shape != "latest"]
    if len(dated) > 1:  # "ever" adds nothing to "in 2021"
        others = [pair for pair in dated if pair[1].shape != "all_time"]
        dated = others if others and all(m.shape != "day" for _, m in others) else dated
    if len(dated) > 1 and is_a_year(dated[0][1]) and dated[1][1].anchor == dated[0][1]:
        if not are_joined(row, dated[0][0], dated[1][0]) and not is_held:
            dated = dated[1:]  # "In 2022, what was it on 3 March?"
    if not dated:
        return (NOW,) if nows else ()
    if len(dated) == 1:
        return with_the_present(row, *dated[0], nows, is_held=is_held, is_a_change=is_a_change)
    if len(dated) == 2 and (when := as_one(row, *dated[0], *dated[1], is_held=is_held)):
        return (when,)
    for (one, _), (other, _) in zip(dated, dated[1:], strict=False):
        if not are_joined(row, one, other):
            raise ask_back(
                f'I could not tell how "{one.text}" and "{other.text}" go together. '
                'Say "from ... to ..." for a range, or part two dates with "and".'
            )
    whens = [
        When(moment, runs_on=span.tag == "found" and span.text != "on") for span, moment in dated
    ]
    for at in range(1, len(whens)):  # "3 March in 2022 and 2023"
        if is_a_year(whens[at].start) and whens[at - 1].shape == "day" and not is_held:
            whens[at] = When(replace(whens[at].start, anchor=whens[at - 1].start, keeps_day=True))
    has_now = nows and not is_held and any(are_joined(row, nows[0], span) for span, _ in dated)
    return (*whens, *[NOW] * bool(has_now))


def between(row: Row, one: Span, other: Span) -> list[Span]:
    first, last = sorted((one.start, other.start))
    return [span for span in row if first < span.start <= last]


def are_joined(row: Row, one: Span, other: Span) -> bool:
    spans = between(row, one, other)
    is_parted = len(spans) == 1 and (
        re.search("[,/;]", spans[0].before) or one.shape == other.shape == "trailing"
    )
    return bool(is_parted or tagged(spans, "and", "compare", "again"))


def with_the_present(
    row: Row, span: Span, moment: Moment, nows: Row, *, is_held: bool, is_a_change: bool
) -> tuple[When, ...]:
    """One date, and maybe a "now": idle in "its 52-week high now", but not in "now and in 2020"."""
    if span.tag == "found":
        return (When(moment, runs_on=span.text != "on"),)
    is_compared = any(one.tag == "compare" for one in row[: row.index(span)][-1:])
    is_compared = is_compared and len(tagged(row, "company", "group")) < 2
    is_past = moment.shape in ("day", "calendar")
    opens = span.lower.startswith("from") and moment.shape in ("day", "calendar", "to_date")
    if is_a_change and (
        opens
        or (
            is_past
            and (
                is_compared
                or (nows and not are_joined(row, nows[0], span))
                or (nows and tagged(row, "compare"))
            )
        )
    ):
        return (When(moment, runs_on=True),)
    if ENDS.search(span.lead) and not is_compared:
        raise ask_back(f'From when, up to "{span.text}"? Give both ends of the range.')
    if is_held or not (nows or is_compared):
        return (When(moment, end=NOW.start if nows and is_held else None),)
    if moment.shape == "day" or is_compared or are_joined(row, nows[0], span):
        whens = (When(moment), NOW)
        return whens if nows and nows[0].start > span.start else whens[::-1]
    return (When(moment),)


def as_one(
    row: Row, one: Span, first: Moment, other: Span, second: Moment, *, is_held: bool
) -> When | None:
    """Two dates that make one period."""
    tags = tags_of(between(row, one, other))
    are_rivals = "compare" in tags or any(s.lower == "or" for s in between(row, one, other))
    if (
        one.tag == "date"
        and other.tag == "found"
        and other.text == "since"
        and one.shape in ("window", "trailing")
    ):
        if first.phrase and (
            first.phrase.leans or not is_adjective(one)
        ):  # "the 5 days after its low"
            return When(second, end=first)
    if (
        first.shape in RUNNING
        and second.shape == "day"
        and not is_held
        and not are_joined(row, one, other)
    ):
        return When(first, as_of=second)
    if (
        second.shape in RUNNING
        and first.shape == "day"
        and not is_held
        and not tags & {"and", "compare"}
        and not one.lower.startswith("from")
    ):
        return When(second, as_of=first) if one.tag == "date" else None
    ends = ENDS.search(other.lead) or second.shape == "until" or other.text == "until"
    if ends or (is_held and not are_rivals) or (other.role == "until" and "and" not in tags):
        return When(first, end=second)
    if one.tag == "found" and one.text == "since" and other.tag == "found":  # "between ... and ..."
        return When(first, end=second)
    return None
