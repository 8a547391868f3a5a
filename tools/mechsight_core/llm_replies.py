"""The answer inside a chat completion, whatever a server or its model wrote round it."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from mechsight_core.llm_errors import BadReply

if TYPE_CHECKING:
    from pydantic import BaseModel

Shape = TypeVar("Shape", bound="BaseModel")

THINKING_MARK = re.compile(
    r"[<\[◁](/?)(?:\w+:)?(?:think|thinking|thoughts?|reasoning|analysis|reflection|scratchpad)[>\]▷]",
    re.IGNORECASE,
)
OBJECT_START = re.compile(r'\{\s*"(\w+)"')
MOST_OBJECTS = 500  # each try costs a pass over the reply


class CutOff(BadReply):
    """The reply ran into its limit of tokens."""


def parse_reply(completion: dict[str, Any], shape: type[Shape]) -> Shape:
    match completion.get("choices"):
        case [{"message": dict(message)} as choice, *_]:
            text, ending = _text(message.get("content")), choice.get("finish_reason")
        case _:
            message, text, ending = {}, "", None
    if ending == "content_filter" or (message.get("refusal") and not text):
        raise BadReply(_complaint("was a refusal"))
    with suppress(ValueError):
        return shape.model_validate_json(text)
    if ending == "length":  # any object in it may be only a draft
        raise CutOff(_complaint("was cut off"))
    if not text.strip():
        raise BadReply(_complaint("was empty"))
    fields = set(shape.model_json_schema()["properties"])
    with suppress(ValueError, RecursionError):
        if answer := _last_object(_without_thinking(text), fields):
            return shape.model_validate_json(json.dumps(answer))
    raise BadReply(_complaint("was not in the form asked for"))


def _complaint(problem: str) -> str:
    return f"The language model's reply {problem}. Try again, or reword the question."


def _text(content: object) -> str:
    """Some servers send a list of parts, with the thinking in one of its own."""
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict))
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def _without_thinking(text: str) -> str:
    first, *rest = THINKING_MARK.split(text)
    kept, is_thinking = [first], False
    for closes, following in zip(rest[::2], rest[1::2], strict=True):
        if closes and not is_thinking:  # the chat template wrote the opening mark
            kept.clear()
        if closes:
            kept.append(following)
        is_thinking = not closes
    return "".join(kept)


def _last_object(text: str, fields: set[str]) -> dict[str, Any] | None:
    """The last object with some of `fields`. If that one is broken, no earlier draft stands in."""
    decoder, found, end = json.JSONDecoder(strict=False), None, 0
    starts = list(islice(OBJECT_START.finditer(text), MOST_OBJECTS + 1))
    for start in starts if len(starts) <= MOST_OBJECTS else ():
        if start.start() < end:
            continue
        try:
            value, stop = decoder.raw_decode(text, start.start())
        except ValueError:
            found = None if start[1] in fields else found
            continue
        if known := {name: value[name] for name in fields.intersection(value)}:
            found, end = known, stop
    return found
