"""What a trading agent makes of a result and of a tool's listing."""

import json
import re


def bet_on(result: str) -> float | None:
    """The probability it bets on, or None for no bet. Raises where the agent itself would exit."""
    try:
        forecast = json.loads(result)
        values = [float(forecast[key]) for key in ("p_yes", "p_no", "confidence", "info_utility")]
    except ValueError:
        return None
    is_valid = all(0 <= value <= 1 for value in values) and values[0] + values[1] == 1
    return values[0] if is_valid else None


def takes_for_forecaster(listing: dict) -> bool:
    example = listing["output"]["schema"]["properties"]["result"]["example"]
    description = listing["description"].lower()
    return (
        '"p_yes"' in example
        and '"p_no"' in example
        and bool(re.search("predict|forecast|estimat|assess|likelihood|probabilit", description))
        and "not a prediction tool" not in description
    )
