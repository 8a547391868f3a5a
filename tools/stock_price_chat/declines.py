"""What is said in place of a figure."""

from stock_price_chat.action import Reason
from stock_price_chat.query import Declined

EXAMPLE = '"What did Apple close at on 3 March 2025?"'
DECLINES: dict[Reason, Declined] = {
    "advice": Declined(
        "refuse", "I give no investment advice. I can look up past prices, returns and dividends."
    ),
    "future": Declined(
        "refuse", "I cannot tell future prices. Ask about the latest price or a day in the past."
    ),
    "off_topic": Declined("refuse", f"I only answer questions about market prices, like {EXAMPLE}"),
    "unsupported": Declined(
        "refuse",
        "I do not have that figure. I can give one of these at a time: open, intraday high or low, "
        "close, volume, dividends, splits, market cap, average close, price history, return, or "
        "what an investment became.",
    ),
    "no_company": Declined("clarify", "Which company do you mean? Give its name or ticker."),
    "no_date": Declined(
        "clarify", 'For which dates? Say, for example, "3 March 2025", "in 2024" or "since May".'
    ),
    "unsure": Declined(
        "clarify",
        f"I am not sure what you mean. Name a company, one measure and a date, like {EXAMPLE}",
    ),
}


class CannotAnswer(Exception):
    """Ends the resolving of a question with a refusal or a question back."""

    def __init__(self, declined: Declined) -> None:
        super().__init__(declined.message)
        self.declined = declined


def ask_back(message: str) -> CannotAnswer:
    return CannotAnswer(Declined("clarify", message))


def refuse(message: str) -> CannotAnswer:
    return CannotAnswer(Declined("refuse", message))
