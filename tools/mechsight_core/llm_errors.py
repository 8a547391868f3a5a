"""What a model server's failure means, in our words: its own may hold a key.

Servers disagree on status codes, so the words of the complaint come first.
"""

import re

from mechsight_core.errors import BadRequest, ServiceError, SetupError
from mechsight_core.models import public_name
from mechsight_core.retry import Fault

MOST_COMPLAINT_CHARS = 2_000
NO_CREDIT = re.compile(
    r"insufficient (quota|balance|credit|fund)|credit balance|(spend(ing)?|usage) limit"
    r"|(out of|not enough|no|any|more) credits|credits? (are |is )?(exhausted|depleted)"
    r"|billing (hard limit|not active)|payment required|balance is (too low|insufficient)"
    r"|exceeded your current quota(?![\s\S]*retry)"  # Gemini says so of a minute's limit too
)
BAD_KEY = re.compile(
    r"(invalid|incorrect|wrong|missing|expired|valid) (x )?(api ?key|(access|bearer) token)"
    r"|api ?key (is |was |has )?(not valid|invalid|incorrect|expired|revoked|missing|not found)"
    r"|authentication (error|fail)|unauthenticated|unauthorized"
)
NO_MODEL = re.compile(
    r"(unknown|invalid|no such|not a valid) model|model (\S+ ){0,6}"
    r"(not found|not exist|decommissioned|retired|(been|is) deprecated|no longer)"
)
MODERATED = re.compile(r"invalid prompt|content (filter|policy)|moderation|flagged")
TOO_LONG = re.compile(r"context (length|size|window)|prompt is too long")
TOO_LARGE = re.compile(r"too (large|high)|at most|less than|valid range|exceeds|<=|> \d")
ABOUT_FORMAT = re.compile(r"response format|json (schema|object)|grammar")


class BadReply(ServiceError):
    """The server answered, but with nothing usable. Asking again may help."""


class Rejected(SetupError):
    """The server will not take the request in this form. A plainer one may do."""

    def __init__(self, message: str, complaint: str = "") -> None:
        super().__init__(message)
        self.complaint = complaint  # in lower case, with spaces for underscores; never shown


def diagnose(
    model: str, setting: str, status: int | None, body: object, retry_after: str = ""
) -> Fault:
    """`setting` named the model. `status` is None when no whole reply came."""
    details = _details(body)
    if status == 200 and isinstance(code := details.get("code"), int):
        status = code  # OpenRouter reports a failure during generation this way
    fields = ("type", "code", "status", "param", "message", "detail", "metadata")
    said = " ".join(str(details[name]) for name in fields if details.get(name))
    complaint = re.sub(r"[_-]", " ", said[:MOST_COMPLAINT_CHARS].lower())

    if fault := _lasting_fault(model, setting, status, complaint):
        return fault
    if status == 429:
        text = "The language model service is limiting requests. Try again shortly."
        return Fault(ServiceError(text), True, True, retry_after)
    if status is None:
        cause = "could not be reached"
    else:
        cause = "sent an unreadable reply" if status == 200 else f"failed with status {status}"
    text = f"The language model service {cause}. Try again later."
    return Fault(ServiceError(text), waiting_helps=True, retry_after=retry_after)


def _lasting_fault(model: str, setting: str, status: int | None, complaint: str) -> Fault | None:
    """A failure that waiting will not mend."""
    unknown_model = SetupError(
        f"The model {public_name(model)} is unknown or retired. "
        f"The operator must name another in {setting}, or check openai_base_url."
    )
    if status == 402 or NO_CREDIT.search(complaint):
        text = "The language model account is out of credit. The operator must top it up."
        return Fault(SetupError(text), another_key_helps=True)
    if status in (400, 403) and MODERATED.search(complaint):
        text = "The language model service refused this text. Reword the question."
        return Fault(BadRequest(text))
    if NO_MODEL.search(complaint) and not ABOUT_FORMAT.search(complaint):
        return Fault(unknown_model)
    if status in (401, 403) or BAD_KEY.search(complaint):
        text = "The language model service refused the key. The operator must check the openai key."
        return Fault(SetupError(text), another_key_helps=True)
    if status == 413 or TOO_LONG.search(complaint):
        text = "The prompt is too long for the model. The operator must lower context_tokens."
        return Fault(SetupError(text))
    if status in (400, 422) or ABOUT_FORMAT.search(complaint):
        text = (
            f"The language model service rejected the request. The operator must check {setting} "
            "and openai_base_url."
        )
        return Fault(Rejected(text, complaint))
    return Fault(unknown_model) if status in (404, 410) else None


def _details(body: object) -> dict[str, object]:
    """The error's fields. Gemini wraps them in a list, and Ollama may send only words."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if isinstance(body, str) and not body.lstrip().startswith("<"):
        return {"message": body}
    return body if isinstance(body, dict) else {}
