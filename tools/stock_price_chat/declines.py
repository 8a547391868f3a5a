"""What is said in place of a figure."""

from dataclasses import dataclass
from typing import Literal

from mechsight_core.errors import quoted
from stock_price_chat.measures import MEASURES
from stock_price_chat.planners.reading import Decline, Reason

Status = Literal["clarify", "refuse"]
WHICH_COMPANY = "Which company do you mean? Give its name or ticker."
WHICH_DATES = 'For which dates? Say, for example, "3 March 2025", "in 2024" or "since May".'
# For each reason: the status, the sentence, and the sentence where the words at fault are known.
SENTENCES: dict[Reason, tuple[Status, str, str]] = {
    "advice": ("refuse", "I give no investment advice, only figures from the past.", ""),
    "future": ("refuse", "I cannot tell future prices.", ""),
    "off_topic": ("refuse", "I only answer questions about market prices.", ""),
    "unsupported": ("refuse", "I do not have that figure.", "I have no figures for {}."),
    "unsure": (
        "clarify",
        "I am not sure what you mean. Name a company, a measure and a date.",
        "I could not tell what {} means here.",
    ),
}


@dataclass(frozen=True, slots=True)
class Declined:
    status: Status
    message: str  # for the user: the question back with its choices, or the refusal


class CannotAnswer(Exception):
    """Ends the reading of a question with a refusal or a question back."""

    def __init__(self, declined: Declined, cause: Decline | None = None) -> None:
        super().__init__(declined.message)
        self.declined = declined
        self.cause = cause  # where the message says only what is wrong, and no way on


def ask_back(message: str) -> CannotAnswer:
    return CannotAnswer(Declined("clarify", message))


def refuse(message: str) -> CannotAnswer:
    return CannotAnswer(Declined("refuse", message))


def declining(decline: Decline) -> CannotAnswer:
    status, general, particular = SENTENCES[decline.reason]
    message = particular.format(quoted(decline.about)) if decline.about and particular else general
    return CannotAnswer(Declined(status, message), decline)


def unread(words: str = "") -> CannotAnswer:
    return declining(Decline("unsure", words))


def help_text() -> str:
    def names(role: str) -> str:
        found = (one.noun for one in MEASURES.values() if one.role == role)
        return ", ".join(found)

    return f"""\
Ask about a share, fund, index, coin, commodity or currency, by name or ticker:
  What did Apple close at on 3 March 2011?
  Which did better in 2011, IBM or Microsoft?
  $100 a month into IBM since 2010, worth now?
  When did Google first close above $500?
Figures: {names("series")}.
Worked out from them: {names("derive")}.
Over any period: {names("stat")}.
Then follow up: "and Intel?", "the day after", "with dividends", "by year", "in euros"."""
