"""Replies of an OpenAI-compatible server, for use with `support.loopback.serve`."""

import json
from typing import Any

from support.loopback import Call, Response, Server

KEY = "sk-loopback-secret"


def openai_settings(server: Server) -> dict[str, str]:
    return {"openai": KEY, "openai_base_url": f"{server.url}/v1"}


def schema_name(call: Call) -> str:
    """The name of the pydantic class that the caller asked for."""
    return str(call.json["response_format"]["json_schema"]["name"])


def completion(content: Any, finish_reason: str = "stop", refusal: str | None = None) -> Response:
    text = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return Response(
        {
            "id": "loopback",
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
        }
    )


def failure(status: int, *, retry_after: str | None = None, **details: Any) -> Response:
    """Like the real service, it repeats the key in its message."""
    error = {"message": f"Trouble with {KEY}", "type": None, "param": None, "code": None, **details}
    headers = {"Retry-After": retry_after} if retry_after else {}
    return Response({"error": error}, status, headers=headers)
