"""A price question taken apart: a subject, a claim, a time and a source, in whatever order."""

import re
from dataclasses import dataclass
from datetime import date

from prediction_sentence_embedding.question.clock import CLOCK
from prediction_sentence_embedding.question.timeframe import is_only_time
from prediction_sentence_embedding.specialists.prices.claim import Claim, find_claim
from prediction_sentence_embedding.specialists.prices.move import Move, find_move

OPENING = re.compile(
    r"(?i)(?:[\w &-]{1,30}: (?=will ))?"
    r"(?:(?:according to|per|based on) (?P<source>[^,]{1,60}), )?"
    r"(?P<time>(?:as of|by|on|at|in|before|between) .{4,60}, (?=will ))?"
    r"(?:will |does )?(?:the |another |(?:a )?new (?=.* high\b))?"
)
# "Finish week of May 4 above", "close on Friday below": the time comes inside the claim.
TIME_INSIDE = re.compile(
    r"(?i) (?:end|finish|close|settle) (?P<time>.{3,40}?)"
    r"(?= (?:at (?:or )?)?(?:above|below|over|under|between|higher|lower|up|down|[<>]|(?<=at )\$))"
)
VENUE = re.compile(
    r"(?i)(?<!based) on (?:binance|coinbase|kraken|coingecko|coinmarketcap|comex|nymex|ice"
    r"|(?:the )?(?:nasdaq|nyse|(?:new york|london|tokyo|nasdaq) stock (?:exchange|market))"
    r"|(?:any|a) major (?:\w+ )?exchange)\b"
)
SOURCE = re.compile(
    r"(?i),? \(?(?:according to|per(?= (?:the|latest|official|(?-i:[A-Z])))|based on|using"
    r"|as (?:\w+ly )?(?:\w+ed|shown) (?:by|on|in|at)) "
)
TIME_CUE = re.compile(r"(?i),? (?=(?:on|by|before|at|in|for|during|between|as of|through) )")
ANY_TIME = re.compile(
    r"(?i)\b(?:at )?any ?(?:time|point|(?:trading )?(?:day|session))\b"
    r"|\b(?:(?:for|on) )?at least (?:once|one (?:trading )?day)\b"
)
SAYS_CLOSE = re.compile(r"(?i)\b(?:clos(?:e|ing)|settlement|end-of-day|fred)\b")
AT_THE_CLOSE = re.compile(
    r"(?i)\b(?:at|on) (?:the |an? )?(?:(?:front.month|official|daily|market) )*"
    r"(?:settlement|close(?! of (?!trading))(?: of trading)?|closing basis)\b"
    r"|\((?:(?:front.month|official|daily) )*(?:settlement|close|closing)(?: price)?\)"
)
THAN = re.compile(
    r"(?i),? than (?:(?:its|the) "
    r"(?:(?P<previous>(?:previous|prior) (?:trading )?(?:day|session)?)(?:['’]s)? ?)?"
    r"(?:market )?(?:clos(?:e|ing))?(?: price)?|it (?:did|was|closed))?"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    subject: str
    claim: Claim | Move
    time: str  # all that is left over, so it may prove to be more than a time
    source: str
    than: str  # the day that a move is measured from, where one is named
    any_time: bool
    names_close: bool  # it speaks of a closing or settlement price


def take_apart(text: str, today: date) -> Sentence | None:
    text = VENUE.sub("", " ".join(text.split()).rstrip("?. "))
    if not (opening := OPENING.match(text)):
        return None
    text = text[opening.end() :]
    times = [opening["time"] or ""]
    if (inside := TIME_INSIDE.search(text)) and is_only_time(_as_an_end(inside["time"]), today):
        times.append(_as_an_end(inside["time"]))
        text = text[: inside.start("time") - 1] + text[inside.end("time") :]

    level, move = find_claim(text), find_move(text)
    # "Drop 5%" and "go up" are moves, but "drop to 5%" and "be lower than $90" name a level.
    claim_or_move = level if level and (level.is_level or not move) else move
    if move and move.on_one_day:
        claim_or_move = move
    if not claim_or_move:
        return None
    head, source_first = _before_source(text[: claim_or_move.start].rstrip(","))
    subject, time_first = _before_time(head, today)
    tail, source = _before_source(text[claim_or_move.end :])
    sources = filter(None, (opening["source"], source_first, source))
    source, time_last = _before_time(" ".join(sources), today)
    tail, than = _without_than(tail) if isinstance(claim_or_move, Move) else (tail, "")
    time, any_time = ANY_TIME.subn("", " ".join([*times, time_first, tail]))
    time, at_the_close = AT_THE_CLOSE.subn("", time)
    if not is_only_time(time, today):
        time = f"{time} {time_last}"
    elif (hour := CLOCK.search(f"{source} {time_last}")) and not CLOCK.search(time):
        time = f"{time.rstrip(', ')} at {hour[0]}"
    return Sentence(
        subject=subject,
        claim=claim_or_move,
        time=time,
        source=source,
        than=than,
        any_time=bool(any_time),
        names_close=bool(at_the_close or SAYS_CLOSE.search(f"{subject} {source}")),
    )


def _as_an_end(period: str) -> str:
    is_cued = period.lower().startswith(("on ", "at ", "in ", "by "))
    return period if is_cued else f"at the end of {period}"


def _before_source(words: str) -> tuple[str, str]:
    before, source, *_ = (*SOURCE.split(words, maxsplit=1), "")
    return before, source


def _before_time(words: str, today: date) -> tuple[str, str]:
    """The words, and the time that ends them if one does."""
    for cue in TIME_CUE.finditer(words):
        if is_only_time(words[cue.end() :], today):
            return words[: cue.start()], words[cue.end() :]
    return words, ""


def _without_than(tail: str) -> tuple[str, str]:
    if not (than := THAN.search(tail)):
        return tail, ""
    rest = tail[than.end() :]
    return (tail[: than.start()] + rest, "") if than["previous"] else (tail[: than.start()], rest)
