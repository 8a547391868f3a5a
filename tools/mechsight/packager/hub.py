"""The metadata that lists a Mech's tools on the Mech Hub, and from which traders pick them."""

from typing import Any

from mechsight.registry import Component

# A trader takes a tool for a forecaster when its example result holds "p_yes" and "p_no".
INPUT_AND_EXAMPLE = {
    "prediction_sentence_embedding": (
        "A Yes/No market question, bare or in the trader's template",
        '{"p_yes": 0.25, "p_no": 0.75, "confidence": 0.7, "info_utility": 0.6}',
    ),
    "stock_price_chat": (
        "A plain-English question about market prices",
        "Apple (AAPL) closed at $499.23 on Friday 28 August 2020.",
    ),
}


def hub_metadata(mech_name: str, components: list[Component]) -> dict[str, Any]:
    tools = {tool: _describe(component) for component in components for tool in component.tools()}
    return {
        "name": mech_name,
        "description": "Forecasts Yes/No markets and answers questions about market prices.",
        "inputFormat": "ipfs-v0.1",
        "outputFormat": "ipfs-v0.1",
        "image": "tbd",
        "url": "",
        "tools": list(tools),
        "toolMetadata": tools,
    }


def _describe(component: Component) -> dict[str, Any]:
    takes, example = INPUT_AND_EXAMPLE[component.config["name"]]
    properties = {
        "requestId": {"type": "integer", "description": "The id of the request"},
        "result": {
            "type": "string",
            "description": "The answer, or a plain sentence that says why there is none",
            "example": example,
        },
        "prompt": {"type": "string", "description": "What the tool worked from"},
    }
    return {
        "name": component.config["name"],
        "description": component.config["description"],
        "input": {"type": "text", "description": takes},
        "output": {
            "type": "object",
            "description": "The delivery",
            "schema": {"type": "object", "properties": properties, "required": list(properties)},
        },
    }
