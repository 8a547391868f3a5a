"""What a model server's failure means, in our words: its own may hold a key."""

import re
from dataclasses import dataclass

from mechsight_core.errors import BadRequest, ServiceError, SetupError, ToolError
from mechsight_core.models import public_name

DROPPABLE_OPTIONS = ("temperature", "reasoning_effort", "max_completion_tokens")
NO_CREDIT = re.compile(r"insufficient_quota|credit_balance|spend_limit|usage_limit")
MODERATED = re.compile(r"invalid_prompt|content_filter|content_policy|moderation|flagged")
TOO_LONG = re.compile(r"context[_ ](length|size)")
MOST_RETRY_AFTER_S = 20.0  # a Mech serves nobody else while it waits


class BadReply(ServiceError):
    """The server answered, but with nothing usable. Asking again may help."""


@dataclass(frozen=True, slots=True)
class Fault:
    error: ToolError  # raised when nothing helps
    rejected_option: str = ""
    another_key_helps: bool = False
    waiting_helps: bool = False
    retry_after_s: float = 0.0


def diagnose(model: str, status: int | None, body: object, retry_after: str = "") -> Fault:
    """`body` is the reply's `error` object. `status` is None when no whole reply came."""
    details = body if isinstance(body, dict) else {}
    if status == 200 and isinstance(details.get("code"), int):
        status = details["code"]  # OpenRouter reports a failure during generation this way
    kind = f"{details.get('type')} {details.get('code')}"
    if status == 402 or NO_CREDIT.search(kind):
        text = "The language model account is out of credit. The operator must top it up."
        return Fault(SetupError(text), another_key_helps=True)
    if status in (400, 403) and MODERATED.search(f"{kind} {details.get('message')}"):
        return Fault(
            BadRequest("The language model service refused this text. Reword the question.")
        )
    if status in (401, 403):
        text = "The language model service refused the key. The operator must check the openai key."
        return Fault(SetupError(text), another_key_helps=True)
    if status == 404:
        text = (
            f"The model {public_name(model)} is unknown or retired. "
            "The operator must name another, or check openai_base_url."
        )
        return Fault(SetupError(text))
    if status in (400, 413, 422) or TOO_LONG.search(kind):
        return _rejection(f"{kind} {details.get('param')} {details.get('message')}")
    if status == 429:
        wait_s = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else 0
        return Fault(
            ServiceError("The language model service is limiting requests. Try again shortly."),
            another_key_helps=True,
            waiting_helps=wait_s <= MOST_RETRY_AFTER_S,
            retry_after_s=wait_s,
        )
    if status is None:
        cause = "could not be reached"
    else:
        cause = "sent an unreadable reply" if status == 200 else f"failed with status {status}"
    text = f"The language model service {cause}. Try again later."
    return Fault(ServiceError(text), waiting_helps=True)


def _rejection(complaint: str) -> Fault:
    if TOO_LONG.search(complaint):
        text = "The prompt is too long for the model. The operator must lower context_tokens."
        return Fault(SetupError(text))
    text = (
        "The language model service rejected the request. "
        "The operator must choose a model that supports structured output."
    )
    named = (option for option in DROPPABLE_OPTIONS if option in complaint)
    return Fault(SetupError(text), rejected_option=next(named, ""))
