"""The metadata that lists a Mech's tools on the Mech Hub, and from which traders pick them."""

import json
from contextlib import suppress
from pathlib import Path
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
DOES = {
    "prediction_sentence_embedding": "Forecasts Yes/No markets.",
    "stock_price_chat": "Answers questions about market prices.",
}

Selling = dict[str, list[str]]  # tool names by package


def write_metadata(path: Path, name: str, components: list[Component], selling: Selling) -> str:
    """Return what was done, as a sentence. A file with the operator's own words is left alone."""
    if not path.exists():
        done = f"Wrote {path}."
    elif _is_as_built(path, components):
        done = f"Replaced the {path} of an earlier build."
    else:
        kept, path = path, path.with_suffix(".new.json")
        done = f"Kept {kept} as it was, and wrote {path} to compare with it."
    metadata = hub_metadata(name, components, selling)
    path.write_text(json.dumps(metadata, indent=2) + "\n", encoding="utf-8")
    return done


def _is_as_built(path: Path, components: list[Component]) -> bool:
    with suppress(ValueError, KeyError, TypeError):
        old = json.loads(path.read_bytes())
        selling = {
            each.name: [tool for tool in each.tools() if tool in old["tools"]]
            for each in components
        }
        return bool(old == hub_metadata(old["name"], components, selling))
    return False


def hub_metadata(mech_name: str, components: list[Component], selling: Selling) -> dict[str, Any]:
    tools = {tool: _describe(each) for each in components for tool in selling[each.name]}
    return {
        "name": mech_name,
        "description": " ".join(DOES[package] for package, names in selling.items() if names),
        "inputFormat": "ipfs-v0.1",
        "outputFormat": "ipfs-v0.1",
        "image": "tbd",
        "url": "",
        "tools": list(tools),
        "toolMetadata": tools,
    }


def _describe(component: Component) -> dict[str, Any]:
    takes, example = INPUT_AND_EXAMPLE[component.name]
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
        "name": component.name,
        "description": component.config["description"],
        "input": {"type": "text", "description": takes},
        "output": {
            "type": "object",
            "description": "The delivery",
            "schema": {"type": "object", "properties": properties, "required": list(properties)},
        },
    }
