"""The companies of a turn: each with its exchange and class, and the one that is a yardstick."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from mechsight_core.markets.directory import by_ticker
from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Name, Want, When
from stock_price_chat.frames.row import Row, between, takes
from stock_price_chat.spans.groups import GROUPS
from stock_price_chat.spans.mentions import distinct
from stock_price_chat.spans.span import Span, tagged
from stock_price_chat.spans.vocabulary import WORD

AGAINST = re.compile(r"\b(to|with|use|using|on|benchmark)( the)?$")


def names_of(span: Span) -> list[Name]:
    if span.tag == "group":
        symbols = GROUPS[" ".join(WORD.findall(span.lower))]
        return [Name(symbol, by_ticker(symbol)) for symbol in symbols]
    return [Name(span.text, span.match)]


def subjects_of(row: Row) -> tuple[tuple[Name, ...], Name | None]:
    """The subjects, and what they are set against."""
    companies = distinct(tagged(row, "company", "group"))
    yardstick = yardstick_of(row, companies)
    # One exchange is for all: "BP and Shell in London". Of several, each follows its company.
    is_each = len(tagged(row, "venue")) > 1 or (len(companies) > 1 and tagged(row, "share_class"))
    names = []
    for span, following in pairwise([*companies, *row[-1:]]):
        if span is not yardstick:
            own = between(row, span, following) if is_each else row
            brands = (one.text for one in row if one.symbols == span.symbols and is_a_brand(one))
            brand = next(brands, "")
            names += [placed(replace(name, brand=brand), own) for name in names_of(span)]
    return tuple(dict.fromkeys(names)), names_of(yardstick)[0] if yardstick else None


def with_own_subjects(
    wants: list[Want], groups: list[list[Span]], subjects: tuple[Name, ...]
) -> list[Want]:
    """Each measure has its own company in "Nike's open and Intel's volume"."""
    keys = [
        {name.key for span in tagged(group, "company", "group") for name in names_of(span)}
        for group in groups
    ]
    if len(wants) < 2 or not all(keys) or sum(map(len, keys)) != len(subjects):
        return wants
    return [
        replace(want, subjects=tuple(name for name in subjects if name.key in own))
        for want, own in zip(wants, keys, strict=True)
    ]


def with_own_dates(
    whens: tuple[When, ...], row: Row, subjects: tuple[Name, ...]
) -> tuple[When, ...]:
    """Each company has its own date in "Nike on 3 May and Intel on 5 June"."""
    spans = tagged(row, "company", "group", "date")
    runs = [list(run) for _, run in groupby(spans, lambda span: span.tag == "date")]
    dates = [run for run in runs if run[0].tag == "date"]
    keys = [
        {name.key for span in run for name in names_of(span)} for run in runs if run not in dates
    ]
    if not 1 < len(keys) == len(dates) or sum(map(len, keys)) != len(subjects):
        return whens
    if len(whens) == len(dates) == sum(map(len, dates)):
        return tuple(
            replace(when, subjects=tuple(name for name in subjects if name.key in own))
            for when, own in zip(whens, keys, strict=True)
        )
    if len(whens) > 1 or any(when.end and when.end.shape != "latest" for when in whens):
        raise ask_back("Which dates go with which company? Ask about each apart.")
    return whens


def is_a_brand(span: Span) -> bool:
    """Another name for a company that starts like no word of its own."""
    match = span.match
    if match is None or match.how != "alias" or not match.is_sure:
        return False
    own = f"{match.listings[0].name} {match.listings[0].symbol}".lower()
    return span.lower.removeprefix("$")[:2] not in {word[:2] for word in WORD.findall(own)}


def placed(name: Name, row: Row) -> Name:
    for span in tagged(row, "venue"):
        name = replace(name, venue=span.text)
    for span in tagged(row, "share_class"):
        letter = next(word for word in re.split(r"\W+", span.lower) if len(word) == 1)
        name = replace(name, share_class=letter.upper())
    return name


def yardstick_of(row: Row, companies: Row) -> Span | None:
    """The S&P 500 in "Nike's beta to the S&P 500", but not Intel in "betas of Nike and Intel"."""
    if not companies or not any(takes(span, "against") for span in row):
        return None
    last = companies[-1]
    if len(names_of(last)) > 1:
        return None
    if len(companies) == 2 and companies[0].lead.endswith(("with", "with the", "to", "to the")):
        return None if last.lead else companies[0]
    before = [span for span in row if span.start < last.start][-1:]
    is_index = any(
        one.kind in ("index", "etf") for one in (last.match.listings if last.match else ())
    )
    is_compared = tagged(before, "compare") and (
        is_index or last.tag == "group" or before[0].lower in ("against", "relative to")
    )
    return last if last.role == "against" or AGAINST.search(last.lead) or is_compared else None
