"""What we know about hosted models, and which one a request may use."""

import re
from pathlib import PurePosixPath
from typing import Literal

from mechsight_core.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"

ModelSetting = Literal["forecast_model", "strong_model", "query_model", "stock_model"]
Price = tuple[float, float]  # US dollars for a million tokens in and out

# As listed in January 2027.
PRICES = {
    "gpt-6-luna": (0.10, 0.50),
    "gpt-6.1-terra": (1.0, 5.0),
    "gpt-6-sol": (2.0, 10.0),
    "gpt-6.1-sol": (2.0, 10.0),
    "gpt-6.2-sol": (2.0, 10.0),
    "gpt-4.1": (2.0, 8.0),
}
REASONING = re.compile(r"gpt-[5-9]|o\d")
ALWAYS_REASONING = re.compile(r"gpt-6\.\d+-sol|.*astra")


def family_of(model: str) -> str:
    """Drop a router's prefix and a snapshot's date: openai/gpt-4.1-2025-04-14 is gpt-4.1."""
    return re.sub(r"-\d{4}-\d\d-\d\d$", "", model.rpartition("/")[2])


def is_openai_model(model: str) -> bool:
    return bool(re.match(r"(gpt-|o)\d", family_of(model)))


def price_per_million(model: str) -> Price | None:
    return PRICES.get(family_of(model))


def cost_at(price: Price, input_tokens: int, output_tokens: int) -> float:
    return (input_tokens * price[0] + output_tokens * price[1]) / 1e6


def options_for(model: str, max_tokens: int, temperature: float, effort: str) -> dict[str, object]:
    """OpenAI's reasoning models reject the usual options, and Ollama ignores their own."""
    family = family_of(model)
    if not REASONING.match(family):
        return {"max_tokens": max_tokens, "temperature": temperature}
    if effort == "none" and ALWAYS_REASONING.match(family):
        effort = "low"
    return {"max_completion_tokens": max_tokens, "reasoning_effort": effort}


def named_model(settings: Settings, setting: ModelSetting) -> tuple[str, str]:
    """The operator's model for a job, and the setting by which to change it."""
    general = settings.given("forecast_model")
    is_elsewhere = (settings.get("openai_base_url") or OPENAI_URL).rstrip("/") != OPENAI_URL
    # Another server need not have OpenAI's models, and an operator who named one model has not
    # agreed to pay for a dearer one.
    follows = is_elsewhere or bool(general and setting == "strong_model")
    if follows and not settings.given(setting):
        return general or settings.get(setting), "forecast_model"
    return settings.get(setting), setting


def choose_model(settings: Settings, requested: str | None, default: str) -> str:
    """A requester's model spends the operator's money, so it counts only if it is listed."""
    allowed = settings.names("allowed_models")
    return requested if requested is not None and requested in allowed else default


def public_name(model: str) -> str:
    """A model served from a folder is named by its path, which a delivery must not show."""
    path = PurePosixPath(model.replace("\\", "/"))
    is_hub_name = len(path.parts) <= 2 and not model.startswith(("/", "~", "."))
    return model if is_hub_name else path.name


def has_hosted_model(settings: Settings) -> bool:
    return bool(settings.get("openai") or settings.get("openai_base_url"))
