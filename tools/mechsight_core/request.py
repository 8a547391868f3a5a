"""A request's common fields, checked once. All but `api_keys` come from a stranger."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timezone
from typing import Any

from mechsight_core.deadline import Deadline
from mechsight_core.errors import BadRequest, quoted
from mechsight_core.settings import Settings
from mechsight_core.usage import Usage

MOST_PROMPT_BYTES = 100_000  # a Mech's own cap
YEARS = range(1900, 2200)
# Controls, direction overrides and lone surrogates: they break terminals, prompts and encoders.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Request:
    tool: str
    prompt: str
    as_of: datetime  # with a time zone; nothing later may inform the answer
    is_dated: bool  # False when `as_of` is simply now
    model: str | None  # the requester's wish: see `choose_model`
    extras: Mapping[str, Any]  # every kwarg, unchecked
    settings: Settings
    deadline: Deadline
    usage: Usage = field(default_factory=Usage)


def read_request(
    kwargs: Mapping[str, Any], tools: Sequence[str], settings: Settings, deadline: Deadline
) -> Request:
    tool, model, context_date = kwargs.get("tool"), kwargs.get("model"), kwargs.get("context_date")
    if not isinstance(tool, str) or tool not in tools:
        raise BadRequest(f"The tool is {quoted(tool)}. Set tool to one of: {', '.join(tools)}.")
    is_dated = context_date is not None and context_date != ""
    return Request(
        tool=tool,
        prompt=read_prompt(kwargs.get("prompt")),
        as_of=read_time(context_date, "context_date") if is_dated else datetime.now(timezone.utc),
        is_dated=is_dated,
        model=model if isinstance(model, str) else None,
        extras=kwargs,
        settings=settings,
        deadline=deadline,
    )


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def read_prompt(value: object) -> str:
    if not isinstance(value, str):
        raise BadRequest(f"The prompt is {quoted(value)}. Send the question as text.")
    if len(value[: MOST_PROMPT_BYTES + 1].encode(errors="replace")) > MOST_PROMPT_BYTES:
        raise BadRequest(f"The prompt is over {MOST_PROMPT_BYTES:,} bytes. Send a shorter one.")
    if not (prompt := printable(value).strip()):
        raise BadRequest("The prompt is empty. Send a question.")
    return prompt


def read_time(value: object, name: str) -> datetime:
    """An ISO time, in UTC unless it says otherwise; or a date, meaning that day's end."""
    text = value.isoformat() if isinstance(value, date) else value
    problem = BadRequest(
        f"{name} is {quoted(text)}. Write it as 2026-03-15 or 2026-03-15T14:30:00Z, "
        f"in a year from {YEARS[0]} to {YEARS[-1]}."
    )
    if not isinstance(text, str):
        raise problem
    text = text.strip()
    try:
        if len(text) <= len("2026-03-15"):
            moment = datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        else:
            # Python 3.10 reads neither "Z" nor most fractions of a second.
            moment = datetime.fromisoformat(re.sub(r"\.\d+", "", text.replace("Z", "+00:00")))
    except ValueError:
        raise problem from None
    if moment.year not in YEARS:
        raise problem
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)
