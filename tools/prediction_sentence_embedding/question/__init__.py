"""The market question, read from the prompt and from the trader's `request_context`."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timezone
from typing import Any, Literal, get_args
from zoneinfo import ZoneInfo

from mechsight_core.errors import BadRequest, quoted
from mechsight_core.request import Request, printable, read_time
from prediction_sentence_embedding.question.clock import ANYWHERE, END_OF_DAY
from prediction_sentence_embedding.question.kinds import Kind, read_kind
from prediction_sentence_embedding.question.open_ended import is_open_ended
from prediction_sentence_embedding.question.outcomes import Outcomes, implied_outcomes
from prediction_sentence_embedding.question.timeframe import read_timeframe

Platform = Literal["omen", "polymarket", "other"]
PLATFORMS: tuple[Platform, ...] = get_args(Platform)

MOST_QUESTION_CHARS = 4_000
MOST_QUESTION_BYTES = 6_000  # a cheap first bound on its tokens, before a search is paid for
MOST_RULES_CHARS = 10_000  # the rest is not read; the trader sends at most 5,000
TEMPLATE_OPENING = re.compile(r"(?i)with the given question\s[\"“]")
TEMPLATE_CLOSING = re.compile(
    r"(?i)[\"”]\sand the `?yes`? option represented by (?P<yes>.{1,200}?) "
    r"and the `?no`? option represented by (?P<no>.{1,200}?)(?:, what are|[.?]?$)"
)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    deadline: date | None = None  # the last day that counts, where the question names one
    rules: str = ""  # the market's resolution rules
    closes_at: datetime | None = None
    market_prob: float | None = None
    liquidity_usd: float | None = None
    spread: float | None = None
    outcomes: Outcomes | None = None  # the market's names for Yes and No, if not those
    is_period: bool = False  # the deadline ends a period asked about, as "for December" does
    ends_at: datetime | None = None  # the deadline's moment, in its own zone or else `ANYWHERE`
    opens: date | None = None  # the first day that counts, where the question names one
    kind: Kind = "event"
    platform: Platform = "other"

    @property
    def closes_on(self) -> date | None:
        return self.closes_at.astimezone(timezone.utc).date() if self.closes_at else None

    def with_outcomes(self) -> str:
        if not self.outcomes:
            return self.text
        return '{}\nHere Yes means "{}" and No means "{}".'.format(self.text, *self.outcomes)


def read_question(request: Request) -> Question:
    text, outcomes = unwrap(request.prompt)
    if len(text) > MOST_QUESTION_CHARS or len(text.encode()) > MOST_QUESTION_BYTES:
        raise BadRequest(
            f"The question is over {MOST_QUESTION_CHARS:,} characters or {MOST_QUESTION_BYTES:,} "
            "bytes. Send a shorter one, with its resolution rules in request_context's description."
        )
    question = with_context(Question(text), request.extras.get("request_context"))
    if not any(map(str.isalpha, text)) or (is_open_ended(text, question.rules) and not outcomes):
        raise BadRequest(
            f"This tool forecasts Yes/No questions, and {quoted(text)} is not one. "
            'Ask like this: "Will it happen by 30 June?"'
        )
    outcomes = outcomes or implied_outcomes(text, question.rules)
    return with_deadline(replace(question, outcomes=outcomes, kind=read_kind(text)), request.as_of)


def with_deadline(question: Question, now: datetime) -> Question:
    # Polymarket keeps New York's time, but for a city's weather.
    is_in_new_york = question.platform == "polymarket" and question.kind != "temperature"
    home = ZoneInfo("America/New_York") if is_in_new_york else None
    today = (now.astimezone(home) if home else now).date()
    when = read_timeframe(question.text, today, question.closes_on, question.rules)
    if when is None:
        return question
    hour = END_OF_DAY if when.hour is None else when.hour
    return replace(
        question,
        deadline=when.deadline,
        is_period=when.kind == "during",
        ends_at=datetime.combine(when.deadline, hour, when.zone or home or ANYWHERE),
        opens=when.opens,
    )


def read_platform(name: object) -> Platform:
    name = name.strip().lower() if isinstance(name, str) else ""
    return next((platform for platform in PLATFORMS if platform == name), "other")


def unwrap(prompt: str) -> tuple[str, Outcomes | None]:
    """The question inside the trader's template, and its outcomes. Any other prompt is kept whole.

    The question may hold quotes, so it runs to the template's last words and not to a quote mark.
    """
    opening = TEMPLATE_OPENING.search(prompt)
    closings = list(TEMPLATE_CLOSING.finditer(prompt, opening.end())) if opening else []
    if not opening or not closings:
        return prompt, None
    yes, no = (closings[-1][side].strip("`\"' ") for side in ("yes", "no"))
    outcomes = None if (yes.lower(), no.lower()) == ("yes", "no") else (yes, no)
    return prompt[opening.end() : closings[-1].start()].strip(), outcomes


def with_context(question: Question, context: Any) -> Question:
    """Any part may be missing, and one that makes no sense counts as missing."""
    if not isinstance(context, Mapping):
        return question
    rules = context.get("description")
    try:
        closes_at = read_time(context.get("market_close_at"), "market_close_at")
    except BadRequest:
        closes_at = None
    return replace(
        question,
        rules=printable(rules[:MOST_RULES_CHARS]).strip() if isinstance(rules, str) else "",
        closes_at=closes_at,
        # Only Omen's requests carry a fee.
        platform=read_platform(context.get("type") or ("amm_fee" in context and "omen")),
        market_prob=_number(context.get("market_prob"), most=1),
        liquidity_usd=_number(context.get("market_liquidity_usd")),
        spread=_number(context.get("market_spread"), most=1),
    )


def _number(value: Any, most: float = math.inf) -> float | None:
    if isinstance(value, bool):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and 0 <= number <= most else None
