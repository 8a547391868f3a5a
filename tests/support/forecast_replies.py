"""Valid model replies to the forecaster's two schemas, `Queries` and `Sample`."""

from support.loopback import Call, Response
from support.openai_server import completion, schema_name

QUERIES = ["harbour bridge opening date", "harbour bridge delay"]


def sample(p_yes: object = 0.3, **changes: object) -> dict[str, object]:
    return {
        "base_rate": "About a third of such plans are met on time.",
        "reasoning": "The work is planned but not finished.",
        "rationale": "The opening is planned, but the tests are late.",
        "sources": [],
        "evidence": "relevant",
        "needs_search": False,
        "queries": [],
        "p_yes": p_yes,
        **changes,
    }


def forecast_reply(call: Call, p_yes: float = 0.3) -> Response:
    """Answer a chat completion that asks for either schema."""
    return completion({"queries": QUERIES} if schema_name(call) == "Queries" else sample(p_yes))
